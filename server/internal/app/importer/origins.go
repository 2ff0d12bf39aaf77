package importer

import (
	"context"
	"fmt"
	"strings"

	"freshet/server/internal/files/exchange"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/textfile"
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

	path   knowledge.Path
	update api.UpdateParams
	// basis stands for the entry and its section alone, where Token covers the whole file.
	basis string
}

// PreviewOrigin works out the change, and makes none.
func (i Importer) PreviewOrigin(ctx context.Context, p OriginParams) (OriginChange, error) {
	found, err := api.GetEntry.Call(ctx, i.Store, api.GetEntryParams{ID: p.ID})
	if err != nil {
		return OriginChange{}, err
	}
	entry := found.Entry
	if entry.Origin == nil || entry.Archived {
		return OriginChange{}, notImported(entry.ID)
	}
	change := OriginChange{ID: entry.ID, File: entry.Origin.File.Rel(), path: entry.Origin.File}
	change.update = api.UpdateParams{ID: entry.ID, Guard: api.Guard{ExpectedVersionID: entry.VersionID}}
	origins := instructions.NewOrigins(i.Home.CacheOf(i.Folder.Checkout), i.Folder.Checkout, i.Store)
	file, err := origins.File(change.path)
	if err != nil {
		return OriginChange{}, fmt.Errorf("%s: %w", change.File, err)
	}
	section, hasSection, err := origins.SectionOf(ctx, entry)
	label := "entry " + entry.ID
	switch {
	case err != nil:
	case !p.ToFile && hasSection:
		change.planFromFile(entry, section.Section)
	case !p.ToFile:
		err = knowledge.Errorf(knowledge.NotFound,
			"Its section is no longer in %s. Delete the entry, or apply it to the file to put the section back.", change.File)
	case section.Uncertain && section.Origin.Hash != knowledge.TextHash(entry.Content):
		err = knowledge.Errorf(knowledge.Conflict,
			"Its section may now be %s, or that may be another one, so nothing was written. "+
				"Edit the file by hand, or update the entry from it first.", knowledge.Quote(section.Origin.String()))
	case hasSection:
		label = change.File
		err = change.planToFile(entry, file.Text, section.Start, section.End, "")
	default:
		label = change.File
		err = change.planNewSection(entry, file.Text)
	}
	change.Diff = textfile.Diff(label, label, change.Before, change.After)
	change.basis = entry.VersionID + section.Origin.Hash
	change.Token = knowledge.Digest(change.Before, change.After)
	return change, err
}

func (c *OriginChange) planFromFile(entry knowledge.Entry, section knowledge.Section) {
	fields := entry.Fields
	fields.Title = entry.Following(section).Title
	if knowledge.TextHash(fields.Content) != section.Origin.Hash {
		fields.Content = section.Content
	}
	if section.ScopeDiffersFrom(entry) {
		fields.Globs, fields.Activation, fields.Description = section.Globs, section.Activation, section.Description
	}
	c.Before, c.After = exchange.Render(entry.Fields), exchange.Render(fields)
	c.update.Patch = fields.AsPatch()
	c.update.Origin = &section.Origin
}

// planNewSection puts an entry whose section is gone at the end of its file.
func (c *OriginChange) planNewSection(entry knowledge.Entry, text string) error {
	heading := strings.Repeat("#", max(2, min(len(entry.Origin.Heading), 6))) + " " + entry.Title
	return c.planToFile(entry, text, len(strings.TrimRight(text, "\r\n")), len(text), "\n\n"+heading+"\n\n")
}

// planToFile puts an entry's content in place of a stretch of text. With a heading it is a new section, and ends the file.
func (c *OriginChange) planToFile(entry knowledge.Entry, text string, start, end int, heading string) error {
	content := strings.Trim(textfile.UnixLines(entry.Content), "\n")
	before, after := textfile.WithoutCRLF(text[:start])+heading, textfile.WithoutCRLF(text[end:])
	if heading != "" {
		after = "\n"
	}
	edited := before + content + after
	c.Before, c.After = text, textfile.KeepLineEnds(text, edited)
	parsed, err := instructions.SourceOf(c.path).Parse(edited)
	if err != nil {
		return err
	}
	for _, section := range parsed.Sections {
		isThere := section.End > len(before) && section.Start < len(before)+len(content)
		if isThere && section.Origin.Hash == knowledge.TextHash(entry.Content) {
			// Only the text is written, so a change to the front matter stays to be noticed.
			section.Origin.ScopeHash = entry.Origin.ScopeHash
			c.update.Origin = &section.Origin
			return nil
		}
	}
	return knowledge.Errorf(knowledge.InvalidArgs,
		"The entry has headings or an open code fence, so in %s it would not be one section. Edit the file by hand, and import it again.",
		c.File)
}

// SyncOrigin makes the change that PreviewOrigin showed.
func (i Importer) SyncOrigin(ctx context.Context, p OriginParams) (OriginChange, error) {
	change, err := i.PreviewOrigin(ctx, p)
	if err != nil {
		return change, err
	}
	if change.Token != p.Reviewed {
		return change, knowledge.Errorf(knowledge.Conflict,
			"The entry or %s has changed since the diff was shown, and nothing was written. Look at it again.", change.File)
	}
	if p.ToFile && change.Before != change.After {
		if err := i.writeFile(ctx, change); err != nil {
			return change, err
		}
	}
	_, err = api.UpdateEntry.Call(ctx, i.Store, change.update)
	return change, err
}

// writeFile first makes sure that the entry, which records its new origin afterwards, may be written too.
func (i Importer) writeFile(ctx context.Context, change OriginChange) error {
	if err := i.Store.Permit(ctx, api.UpdateEntry.Operation); err != nil {
		return err
	}
	file, err := i.Folder.ForWriting(change.path)
	if err != nil {
		return err
	}
	return file.Rewrite(ctx, change.Before, change.After)
}
