package cli

import (
	"context"
	"io"
	"strings"
	"testing"

	. "freshet/server/internal/testkit"
)

func TestAnInterruptEndsAWaitOnAPipe(t *testing.T) {
	t.Setenv("FRESHET_HOME", t.TempDir())
	repo := NewRepo(t)
	for _, command := range []string{"import -", "add memory --title T", "add memory --title T --file -"} {
		ctx, interrupt := context.WithCancel(t.Context())
		in, sender := io.Pipe()
		go func() {
			defer interrupt()
			_, _ = io.WriteString(sender, "{") // this returns once the command is reading
		}()
		var said strings.Builder
		code := Run(ctx, append(strings.Fields(command), "-C", repo.Dir), Streams{In: in, Out: &said, Err: &said})
		Equal(t, code, exitRefused)
		Contains(t, said.String(), "Interrupted.")
		OK(t, sender.Close())
	}
}
