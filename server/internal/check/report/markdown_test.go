package report

import (
	"testing"

	"freshet/server/internal/check"
	"freshet/server/internal/check/review"
	. "freshet/server/internal/testkit"
)

func TestAFilesNameStaysTextInMarkdown(t *testing.T) {
	item := review.Item{File: "<img>[a](b)\n# *c*.md", Line: 1, Message: "It speaks of `d`."}
	Equal(t, Markdown(check.Checked{Review: []review.Item{item}}),
		"## Freshet\n\n### Is this still true after the change?\n\n- \\<img\\>\\[a\\](b) \\# \\*c\\*.md\\:1\\: It speaks of \\`d\\`.\n")
	Equal(t, Markdown(check.Checked{}), "## Freshet\n\nFound nothing stale.\n")
}
