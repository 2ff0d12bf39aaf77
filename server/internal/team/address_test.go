package team

import (
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func TestCleanAddress(t *testing.T) {
	for raw, want := range map[string]string{
		"Freshet.example":        "https://freshet.example",
		"http://localhost:7878/": "http://localhost:7878",
		"http://[::1]:1":         "http://[::1]:1",
	} {
		Equal(t, Must(CleanAddress(raw, false)), want)
	}
	for raw, phrase := range map[string]string{
		"http://freshet.example":           "plain HTTP",
		"http://127.0.0.1.example":         "plain HTTP",
		"http://localhost@freshet.example": "not a server's address",
		"https://freshet.example/tasks":    "not a server's address",
		"file:///tmp":                      "not a server's address",
		knowledge.NewSecret():              "That is a token",
		"":                                 "not a server's address",
	} {
		_, err := CleanAddress(raw, false)
		Refused(t, err, knowledge.InvalidArgs, phrase)
	}
	Equal(t, Must(CleanAddress("http://freshet.example", true)), "http://freshet.example")
}
