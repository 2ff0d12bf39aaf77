package sections

import (
	"context"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/repo/textfile"
)

// published is a file as a code host would show it.
type published struct{ repository, text string }

// locate says where a teammate with no checkout can read a line of a file. That git cannot say is no reason to refuse a flag.
func (l *Library) locate(ctx context.Context, file *File, line int) *knowledge.Location {
	if file.published == nil {
		found, isKnown := ask(ctx, l, func(view *evidence.View) (found published) {
			if !view.HasHistory() || view.Head() == "" {
				return found
			}
			for _, text := range view.Texts([]evidence.Revision{{Commit: view.Head(), Path: file.Path}}) {
				found.text = text
			}
			found.repository = view.Repository()
			return found
		})
		if !isKnown {
			return &knowledge.Location{File: file.Path, Line: line}
		}
		file.published = &found
	}
	location := &knowledge.Location{File: file.Path, Repository: file.published.repository}
	location.Line = textfile.LineBefore(textfile.WithoutCRLF(file.published.text), textfile.WithoutCRLF(file.Text), line)
	if location.Line == 0 {
		location.Line, location.Uncommitted = line, true
	}
	return location
}
