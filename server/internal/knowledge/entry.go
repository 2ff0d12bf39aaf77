package knowledge

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Kind says what sort of knowledge an entry is.
type Kind string

// A memory is a fact, a rule a constraint and a skill a procedure.
const (
	Memory Kind = "memory"
	Rule   Kind = "rule"
	Skill  Kind = "skill"
)

// Values lists every kind.
func (Kind) Values() []string { return Names(Memory, Rule, Skill) }

// Priority orders rules.
type Priority string

// The priorities of a rule.
const (
	High   Priority = "high"
	Medium Priority = "medium"
	Low    Priority = "low"
)

// Values lists every priority, highest first.
func (Priority) Values() []string { return Names(High, Medium, Low) }

// Activation says whether an entry's content is delivered unasked.
type Activation string

// An OnRequest entry is listed by title until somebody reads it.
const (
	Auto      Activation = "auto"
	OnRequest Activation = "on_request"
)

// Values lists every activation.
func (Activation) Values() []string { return Names(Auto, OnRequest) }

// Fields is the part of an entry that its authors write.
type Fields struct {
	Kind         Kind       `json:"kind"`
	Title        string     `json:"title"`
	Content      string     `json:"content,omitzero"`
	NodePath     Path       `json:"node_path"`
	Globs        []string   `json:"globs"`
	RelatedPaths []Path     `json:"related_paths"`
	Activation   Activation `json:"activation"`
	Priority     Priority   `json:"priority,omitzero"`
	Description  string     `json:"description,omitzero"`
}

// Entry is a memory, rule or skill as it stands now.
type Entry struct {
	ID string `json:"id"`
	Fields
	Origin *Origin `json:"origin,omitzero"`
	// Source is FromFile for a section. Line is where its text stands in the caller's checkout, if it was read from there.
	Source    string    `json:"source,omitzero"`
	Line      int       `json:"line,omitzero"`
	Version   int       `json:"version"`
	VersionID string    `json:"version_id"`
	Archived  bool      `json:"archived"`
	UpdatedAt time.Time `json:"updated_at"`
	Warnings  []Warning `json:"warnings,omitzero"`
}

// Audience says who gets a text.
type Audience string

// A Repository's texts are its files, which reach whoever pulls them once they are committed.
const (
	Machine    Audience = "machine"
	Team       Audience = "team"
	Repository Audience = "repository"
)

// Values lists every audience.
func (Audience) Values() []string { return Names(Machine, Team, Repository) }

// Warning is a reason to doubt an entry. RefreshID is set when the reason is an open task.
type Warning struct {
	Message   string `json:"message"`
	RefreshID string `json:"refresh_id,omitzero"`
	// AppliedRefreshID is set when the reason is a repair that this checkout lacks.
	AppliedRefreshID string `json:"applied_refresh_id,omitzero"`
}

// Label names an entry without its content. The doubt still travels with it.
type Label struct {
	ID       string `json:"id"`
	Kind     Kind   `json:"kind"`
	Title    string `json:"title"`
	NodePath Path   `json:"node_path"`
	// File is set for a section.
	File        string    `json:"file,omitzero"`
	Priority    Priority  `json:"priority,omitzero"`
	Description string    `json:"description,omitzero"`
	Warnings    []Warning `json:"warnings,omitzero"`
}

// Label returns the entry by title.
func (e Entry) Label() Label {
	label := Label{
		ID: e.ID, Kind: e.Kind, Title: e.Title, NodePath: e.NodePath, Priority: e.Priority,
		Description: Shorten(e.Description, 200), Warnings: e.Warnings,
	}
	if e.IsSection() {
		label.File = e.Origin.File.Rel()
	}
	return label
}

// IsSection reports whether the checkout owns the text. Otherwise the store does.
func (e Entry) IsSection() bool { return e.Source == FromFile }

// Clean validates the fields and returns them as stored, with defaults filled in.
func (f Fields) Clean() (Fields, error) {
	var titleErr, pathErr, globsErr, relatedErr error
	f.Title, titleErr = CleanLine("title", f.Title)
	f.NodePath, pathErr = f.NodePath.Clean()
	f.Globs, globsErr = cleanList("globs", f.Globs, cleanStoredGlob)
	f.RelatedPaths, relatedErr = cleanList("related_paths", f.RelatedPaths, Path.Clean)
	f.Description = strings.TrimSpace(f.Description)
	f.Activation = cmp.Or(f.Activation, Auto)
	if f.Kind == Rule {
		f.Priority = cmp.Or(f.Priority, Medium)
	}
	return f, cmp.Or(
		CheckEnum("kind", f.Kind), titleErr, pathErr, globsErr, relatedErr,
		CheckEnum("activation", f.Activation), CheckEnum("priority", f.Priority),
		checkChars("description", f.Description, MaxDescriptionChars), checkContent(f.Content), f.checkComplete(),
	)
}

func (f Fields) checkComplete() error {
	switch {
	case f.Kind == "":
		return Errorf(InvalidArgs, "The kind is missing. Use one of: %s.", strings.Join(f.Kind.Values(), ", "))
	case f.Title == "":
		return Errorf(InvalidArgs, "The title is empty. Give the entry a short name.")
	case strings.TrimSpace(f.Content) == "":
		return Errorf(InvalidArgs, "The content is empty. Write what an assistant should know, or delete the entry.")
	case f.Priority != "" && f.Kind != Rule:
		return Errorf(InvalidArgs, "Only a rule has a priority, and this is a %s. Leave the priority out.", f.Kind)
	}
	return nil
}

// ContentTooLarge refuses content that is over the limit.
func ContentTooLarge() error {
	return Errorf(TooLarge, "The content is over the limit of 256 KiB (%d bytes). Split it into several entries.", MaxContentBytes)
}

func checkContent(content string) error {
	if len(content) > MaxContentBytes {
		return ContentTooLarge()
	}
	return checkText("content", content)
}

func cleanList[T ~string](field string, items []T, clean func(T) (T, error)) ([]T, error) {
	if len(items) > MaxScopeItems {
		return nil, Errorf(TooLarge, "%s has %d items and the limit is %d. Use fewer, wider ones.", field, len(items), MaxScopeItems)
	}
	cleaned := []T{}
	for _, item := range items {
		if strings.TrimSpace(string(item)) == "" {
			return nil, Errorf(InvalidArgs, "%s has an empty item. Remove it.", field)
		}
		item, err := clean(item)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(cleaned, item) {
			cleaned = append(cleaned, item)
		}
	}
	return cleaned, nil
}

// Equal reports whether two cleaned sets of fields say the same.
func (f Fields) Equal(other Fields) bool {
	return f.NodePath == other.NodePath && f.EqualButForPlace(other)
}

// EqualButForPlace is Equal without regard to NodePath.
func (f Fields) EqualButForPlace(other Fields) bool {
	return f.Kind == other.Kind && f.Title == other.Title && f.Content == other.Content &&
		f.Activation == other.Activation && f.Priority == other.Priority && f.Description == other.Description &&
		slices.Equal(f.Globs, other.Globs) && slices.Equal(f.RelatedPaths, other.RelatedPaths)
}

// TitleKey is what makes two titles the same: case and spacing do not count.
func TitleKey(title string) string {
	return strings.ToLower(strings.Join(strings.Fields(title), " "))
}

// OpenTaskID returns the task that the entry's warnings name, or "".
func (e Entry) OpenTaskID() string {
	for _, warning := range e.Warnings {
		if warning.RefreshID != "" {
			return warning.RefreshID
		}
	}
	return ""
}
