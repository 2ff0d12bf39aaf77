package sections_test

import (
	"context"
	"strings"
	"testing"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
	. "freshet/server/internal/testkit"
)

func TestAChangeThatTakesOneFilePastItsLimitWritesNone(t *testing.T) {
	r := withFiles(t, "AGENTS.md", guide, "CLAUDE.md", guide)
	_, err := with(r, func(ctx context.Context, texts sections.Texts) (any, error) {
		OK(t, texts.Lock(ctx))
		change := texts.NewChange()
		OK(t, change.Rewrite("/AGENTS.md", guide, guide+"More.\n"))
		OK(t, change.Rewrite("/CLAUDE.md", guide, guide+strings.Repeat("x", textfile.MaxFileBytes)))
		return nil, change.Write(ctx)
	})
	Refused(t, err, knowledge.TooLarge, "CLAUDE.md", "4 MiB")
	Equal(t, r.Git("status", "--porcelain"), "")
}
