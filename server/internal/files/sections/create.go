package sections

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/text/markdown"
)

// Create writes a new section at the end of a file, or as a file of its own.
func (t Texts) Create(ctx context.Context, p api.CreateParams) (api.WriteResult, error) {
	if err := t.Lock(ctx); err != nil {
		return api.WriteResult{}, err
	}
	change := t.NewChange()
	policy := refuseNamesake
	if p.AllowDuplicate {
		policy = allowNamesake
	}
	added, err := change.add(ctx, p.Fields, p.File, policy)
	if err != nil {
		return api.WriteResult{}, err
	}
	if err := change.Write(ctx); err != nil {
		return api.WriteResult{}, err
	}
	result := api.WriteResult{Changed: true, Notes: added.Notes, VisibleTo: t.Audience(ctx, added.Origin.File)}
	result.Entry = t.written(ctx, *added.Edit)
	return result, nil
}

// namesakePolicy says what to do if a file already has a section with the new one's title.
type namesakePolicy int

const (
	refuseNamesake namesakePolicy = iota
	allowNamesake
	// reuseSameText allows one too, but adds nothing if it has the very text, as after a move that was cut short.
	reuseSameText
)

// Added is a planned section. Edit is nil if the file has it already. Notes say what the file could not express.
type Added struct {
	knowledge.Section
	Edit  *Edit
	Notes []string
}

// AddEntry plans to write an entry's text into a file, or with api.AutoFile into the one that suits it.
func (c *Change) AddEntry(ctx context.Context, entry knowledge.Entry, file string) (Added, error) {
	added, err := c.add(ctx, entry.Fields, file, reuseSameText)
	if added.Edit != nil {
		added.Edit.Moved = &EntryRef{ID: entry.ID, Version: entry.Version}
	}
	return added, err
}

func (c *Change) add(ctx context.Context, fields knowledge.Fields, file string, policy namesakePolicy) (Added, error) {
	d, err := c.destination(ctx, fields, file, policy)
	if err != nil {
		return Added{}, err
	}
	text := d.render(fields)
	if same := d.holding(fields, text); same != nil && policy == reuseSameText {
		return Added{Section: same.Section, Notes: instructions.Unexpressed(fields, *same)}, nil
	}
	if err := cmp.Or(d.checkNoConflict(), d.checkRoom(fields, policy)); err != nil {
		return Added{}, err
	}
	edit := Edit{Action: knowledge.Create, Splice: Splice{New: text, Start: len(d.text)}, MadeFile: !d.exists}
	namesake := d.titled(fields.Title)
	made, err := d.extend(text)
	if err != nil {
		return Added{}, err
	}
	edit.After, edit.Subsections = &made[0].Section, len(made)-1
	added := Added{Section: made[0].Section, Edit: c.plan(edit), Notes: instructions.Unexpressed(fields, made[0])}
	if namesake != nil && policy == reuseSameText {
		added.Notes = append(added.Notes, fmt.Sprintf("%s: %s:%d has the same title, and other text. Keep one of the two.",
			knowledge.Quote(fields.Title), d.file.Name, markdown.LineNumber(d.text, namesake.HeadingStart)))
	}
	if edit.Subsections > 0 {
		added.Notes = append(added.Notes, fmt.Sprintf("%s: its headings make it %d sections.", knowledge.Quote(fields.Title), len(made)))
	}
	if (instructions.File{Text: d.read}).IsGenerated() {
		added.Notes = append(added.Notes, d.file.Name+" says that a tool writes it, which may write over this.")
	}
	return added, nil
}

func (d *draft) render(fields knowledge.Fields) string {
	if d.source.IsOneSection() {
		return d.source.NewFile(fields)
	}
	return instructions.NewSection(d.text, fields)
}

// holding returns the section that has the title and text of some fields, as they are or as rendered for this file.
func (d *draft) holding(fields knowledge.Fields, rendered string) *instructions.Located {
	rendered = strings.TrimSpace(rendered)
	hash := knowledge.TextHash(fields.Content)
	sections := d.parse().sections
	for i, s := range sections {
		start := startOf(d.source, s)
		endsWithIt := func(last instructions.Located) bool { return last.End == start+len(rendered) }
		isAsRendered := strings.HasPrefix(d.text[start:], rendered) && slices.ContainsFunc(sections[i:], endsWithIt)
		if isAsRendered || (s.Origin.Hash == hash && isTitled(s, fields.Title)) {
			return &s
		}
	}
	return nil
}

func (d *draft) titled(title string) *instructions.Located {
	for _, s := range d.parse().sections {
		if isTitled(s, title) {
			return &s
		}
	}
	return nil
}

func isTitled(s instructions.Located, title string) bool {
	return knowledge.TitleKey(s.Title) == knowledge.TitleKey(title) || s.Origin.HasHeading(title)
}

func (d *draft) checkRoom(fields knowledge.Fields, policy namesakePolicy) error {
	if d.source.IsOneSection() && d.exists {
		return knowledge.Errorf(knowledge.Duplicate,
			"%s is there already, and holds one rule or skill. Update that one, or give another title or file.", d.file.Name)
	}
	for _, s := range d.parse().sections {
		if policy == refuseNamesake && knowledge.TitleKey(s.Title) == knowledge.TitleKey(fields.Title) {
			return knowledge.Errorf(knowledge.Duplicate,
				"%s already has a section titled %s, with id %s. Update that one, choose another title, or allow the duplicate.",
				d.file.Name, knowledge.Quote(s.Title), s.Origin.SectionID())
		}
	}
	return nil
}
