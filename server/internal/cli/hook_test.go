package cli

import (
	"io"
	"strings"
	"testing"

	. "freshet/server/internal/testkit"
)

func TestAHookGivesUpOnInputThatNeverEnds(t *testing.T) {
	in, stuck := io.Pipe()
	defer func() { OK(t, stuck.Close()) }()
	var out strings.Builder
	Equal(t, Run(t.Context(), []string{"hook"}, Streams{In: in, Out: &out, Err: &out}), exitDone)
	Equal(t, out.String(), "")
}
