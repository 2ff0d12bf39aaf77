package server_test

import (
	"testing"

	. "freshet/server/internal/testkit"
)

func TestAnotherReleaseIsToldWhichSideToUpgradeAndAScriptIsServed(t *testing.T) {
	team := newTeam(t)
	const inGo, served, upgradeHere = "Go-http-client/1.1", `"ok":true`, "Upgrade Freshet on this machine"
	named := `{"workspace_id":"` + team.WorkspaceID + `"}`
	for _, c := range []struct{ agent, operation, body, answer string }{
		{"curl/8.5.0", "listEntries", named, served},
		{"curl/8.5.0", "removedLongAgo", named, "has no operation"},
		{inGo, "listEntries", `{}`, served},
		{inGo, "listEntries", named, upgradeHere},
		{inGo, "listEntries", `{"params":{"removed":1},` + named[1:], upgradeHere},
		{inGo, "removedLongAgo", named, upgradeHere},
		{"freshet", "listEntries", `{"protocol":99}`, "upgrade the server"},
	} {
		reply := team.Send("POST", "/api/v1/"+c.operation, c.body,
			"Authorization", "Bearer "+team.Tokens["member"], "User-Agent", c.agent, "Freshet-Protocol", "2")
		Contains(t, reply.Body, c.answer)
	}
}
