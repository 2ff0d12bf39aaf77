package session

import (
	"context"
	"fmt"
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/drift"
	"freshet/server/internal/formats"
	"freshet/server/internal/knowledge"
)

// OriginParams makes an imported entry and its file agree: the entry follows the file, or with ToFile the file follows the entry.
type OriginParams struct {
	ID     string `json:"id"`
	ToFile bool   `json:"to_file,omitzero"`
	// Reviewed is the token of the preview that the person saw. The change is refused if it is no longer that one.
	Reviewed string `json:"reviewed,omitzero"`
}

// OriginChange is what that would do to the side that follows. Diff is empty if they agree already.
type OriginChange struct {
	ID     string `json:"id"`
	File   string `json:"file"`
	Before string `json:"before"`
	After  string `json:"after"`
	Diff   string `json:"diff"`
	Token  string `json:"token"`

	text   formats.Text
	update api.UpdateParams
}

// PreviewOrigin works out the change, and makes none.
func (s *Session) PreviewOrigin(ctx context.Context, p OriginParams) (OriginChange, error) {
	entry, err := api.GetEntry.Call(ctx, unjudged{s}, api.GetEntryParams{ID: p.ID})
	if err != nil {
		return OriginChange{}, err
	}
	if entry.Origin == nil || entry.Archived {
		return OriginChange{}, knowledge.Errorf(knowledge.InvalidArgs, "Entry %s has no file to agree with: it was not imported from one, or it has been deleted.", entry.ID)
	}
	name := strings.TrimPrefix(string(entry.Origin.File), "/")
	file := s.home.origins.Read(s.Checkout, string(entry.Origin.File))
	if file.Err != nil {
		return OriginChange{}, fmt.Errorf("%s: %w", name, file.Err)
	}
	change := OriginChange{ID: entry.ID, File: name, text: file.Text, update: api.UpdateParams{ID: entry.ID, Guard: api.Guard{ExpectedVersionID: entry.VersionID}}}
	label := "entry " + entry.ID
	if p.ToFile {
		label, err = name, change.planToFile(entry.Entry, file)
	} else {
		err = change.planFromFile(entry.Entry, file)
	}
	change.Diff, change.Token = formats.Diff(label, label, change.Before, change.After), knowledge.Digest(change.Before, change.After)
	return change, err
}

func (c *OriginChange) planFromFile(entry knowledge.Entry, file drift.OriginFile) error {
	section, found := drift.SectionOf(entry, file.Sections)
	if !found {
		return knowledge.Errorf(knowledge.NotFound, "Its section is no longer in %s. Delete the entry, or apply it to the file to put the section back.", c.File)
	}
	fields := entry.Fields
	if knowledge.TextHash(fields.Content) != section.Origin.Hash {
		fields.Content = section.Content
	}
	if section.ScopeDiffersFrom(entry) {
		fields.Globs, fields.Activation, fields.Description = section.Globs, section.Activation, section.Description
	}
	c.Before, c.After = formats.Document(entry.Fields), formats.Document(fields)
	c.update.Patch, c.update.Origin = fields.AsPatch(), &section.Origin
	return nil
}

func (c *OriginChange) planToFile(entry knowledge.Entry, file drift.OriginFile) error {
	c.Before = file.Text.Content
	newline := "\n"
	if strings.Contains(c.Before, "\r\n") {
		newline = "\r\n"
	}
	content := strings.ReplaceAll(strings.Trim(formats.WithUnixLines(entry.Content), "\n"), "\n", newline)
	if section, found := drift.SectionOf(entry, file.Sections); found {
		c.After = c.Before[:section.Start] + content + c.Before[section.End:]
	} else {
		heading := strings.Repeat("#", max(2, min(len(entry.Origin.Heading), 6))) + " " + entry.Title
		c.After = strings.TrimRight(c.Before, "\r\n") + newline + newline + heading + newline + newline + content + newline
	}
	source, _ := formats.Recognize(string(entry.Origin.File))
	parsed, err := source.Parse(c.After)
	for _, section := range parsed.Sections {
		if section.Origin.Hash == knowledge.TextHash(entry.Content) && (c.update.Origin == nil || section.Origin.Key() == entry.Origin.Key()) {
			// Only the text is written, so a change to the front matter stays to be noticed.
			section.Origin.ScopeHash = entry.Origin.ScopeHash
			c.update.Origin = &section.Origin
		}
	}
	if err == nil && c.update.Origin == nil {
		err = knowledge.Errorf(knowledge.InvalidArgs, "The entry has headings or an open code fence, so in %s it would not be one section. Edit the file by hand, and import it again.", c.File)
	}
	return err
}

// SyncOrigin makes the change that PreviewOrigin showed.
func (s *Session) SyncOrigin(ctx context.Context, p OriginParams) (OriginChange, error) {
	change, err := s.PreviewOrigin(ctx, p)
	if err == nil && change.Token != p.Reviewed {
		err = knowledge.Errorf(knowledge.Conflict, "The entry or %s has changed since the diff was shown, and nothing was written. Look at it again.", change.File)
	}
	if err == nil && p.ToFile && change.Before != change.After {
		err = s.rewrite(change.File, change.text, change.After)
	}
	if err == nil {
		_, err = api.UpdateEntry.Call(ctx, unjudged{s}, change.update)
	}
	return change, err
}
