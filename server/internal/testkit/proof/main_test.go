package proof

import (
	"flag"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"freshet/server/internal/cli"
)

func TestMain(m *testing.M) {
	// The race detector would otherwise make every run wait a second at its exit.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	// These are defaults, which the command line overrides.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "20", "rapid.steps": "60", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	testscript.Main(m, map[string]func(){"freshet": func() { os.Exit(cli.Main()) }})
}
