package lsp

import (
	"context"
	"slices"
	"strings"

	"freshet/server/internal/app"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/mentions"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/text/markdown"
)

// Mentions is the lines of sections and entries that name a file.
type Mentions struct {
	Mentions []Mention `json:"mentions"`
}

// Mention is one such line. Line counts from 1, in the instruction file or in the entry's content.
type Mention struct {
	File    string `json:"file,omitzero"`
	EntryID string `json:"entry_id,omitzero"`
	Title   string `json:"title"`
	Line    int    `json:"line"`
	Text    string `json:"text"`
}

//nolint:revive // shaped like a Session method
func findMentions(caller *app.Session, ctx context.Context, p FolderParams) (Mentions, error) {
	found := Mentions{Mentions: []Mention{}}
	target, err := caller.Resolve(ctx, p.File)
	// A folder that is no checkout may be a whole home, which is too much to walk for each file that is opened.
	if err != nil || target == "" || !caller.IsMarked {
		return found, err
	}
	files, err := caller.Pipeline.Library().All(ctx)
	if err != nil {
		return found, err
	}
	for _, file := range files {
		found.Mentions = append(found.Mentions, mentionsInFile(caller, file, target)...)
	}
	inEntries, err := mentionsInEntries(ctx, caller, target)
	found.Mentions = append(found.Mentions, inEntries...)
	return found, err
}

func mentionsInFile(caller *app.Session, file *sections.File, target knowledge.Path) (mentions []Mention) {
	if file.Path == target || !strings.Contains(file.Text, target.Base()) {
		return nil
	}
	for _, offset := range offsetsNaming(caller.Pipeline.Document(file.File), caller.Checkout, target) {
		section := file.SectionAt(offset)
		if section == nil {
			continue
		}
		mention := mentionAt(file.Text, offset)
		mention.File, mention.Title = file.Path.Rel(), section.Title
		mentions = append(mentions, mention)
	}
	return slices.Compact(mentions)
}

func mentionsInEntries(ctx context.Context, caller *app.Session, target knowledge.Path) ([]Mention, error) {
	stored, err := api.ListEntries.Call(ctx, caller.Workspace, api.ListEntriesParams{})
	if err != nil {
		return nil, unlessAbsent(err)
	}
	lacksName := func(entry knowledge.Entry) bool { return !strings.Contains(entry.Content, target.Base()) }
	entries := slices.DeleteFunc(stored.Entries, lacksName)
	var mentions []Mention
	for _, entry := range entries {
		for _, offset := range offsetsNaming(drift.EntryDocument(entry), caller.Checkout, target) {
			mention := mentionAt(entry.Content, offset)
			mention.EntryID, mention.Title = entry.ID, entry.Title
			mentions = append(mentions, mention)
		}
	}
	return slices.Compact(mentions), nil
}

// offsetsNaming returns where a text names a file, in order.
func offsetsNaming(d *drift.Document, in checkout.Checkout, target knowledge.Path) (offsets []int) {
	for _, link := range drift.Links(d, in) {
		if link.Path == target {
			offsets = append(offsets, link.Start)
		}
	}
	// Links leaves a file's relative Markdown links to the editor.
	for _, m := range d.Paths {
		isRelativeLink := d.Subject.IsFile() && m.Form == mentions.InLink && !m.IsRooted
		if isRelativeLink && d.Subject.File.Dir().Join(m.Path) == target {
			offsets = append(offsets, m.Start)
		}
	}
	slices.Sort(offsets)
	return offsets
}

func mentionAt(text string, offset int) Mention {
	line := text[markdown.LineStart(text, offset):markdown.LineEnd(text, offset)]
	return Mention{Line: 1 + strings.Count(text[:offset], "\n"), Text: knowledge.Shorten(strings.TrimSpace(line), 200)}
}
