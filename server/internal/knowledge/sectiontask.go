package knowledge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// FromFile is the source of a text that the checkout owns. A stored entry has none.
const FromFile = "file"

// A section's id starts with a letter that NewID never uses, so that neither can be taken for the start of the other.
const sectionMark, sectionDigits = "i", 11

// SectionID is the id of the section at this origin. Every clone works out the same one.
func (o Origin) SectionID() string { return sectionMark + o.Key()[:sectionDigits] }

// IsSectionID reports whether text has the form of a section's id.
func IsSectionID(text string) bool {
	return len(text) == len(sectionMark)+sectionDigits && StartsSectionID(text)
}

// StartsSectionID reports whether text could be a section's id, or the start of one.
func StartsSectionID(text string) bool {
	digits, isMarked := strings.CutPrefix(text, sectionMark)
	return isMarked && digits != "" && len(digits) <= sectionDigits && strings.Trim(digits, "0123456789abcdef") == ""
}

// SectionRef names a section and fingerprints what it says, without holding its text.
type SectionRef struct {
	Origin
	Kind     Kind   `json:"kind"`
	Title    string `json:"title"`
	NodePath Path   `json:"node_path"`
}

// Ref returns the section without its text.
func (s Section) Ref() *SectionRef {
	return &SectionRef{Origin: s.Origin, Kind: s.Kind, Title: s.Title, NodePath: s.NodePath}
}

// Clean validates a reference that came from outside. Nil is valid.
func (r *SectionRef) Clean() error {
	if r == nil {
		return nil
	}
	var titleErr, pathErr error
	r.Title, titleErr = CleanLine("title", r.Title)
	r.NodePath, pathErr = r.NodePath.Clean()
	if r.File == "" || r.Kind == "" || !IsID(r.Hash) {
		return Errorf(InvalidArgs, "A section needs its file, its kind and the hash of its text, as a checkout gives them.")
	}
	return cmp.Or(titleErr, pathErr, CheckEnum("kind", r.Kind), r.Origin.Clean())
}

// Entry returns the section as far as a caller with no checkout can know it.
func (r SectionRef) Entry() Entry {
	fields := Fields{Kind: r.Kind, Title: r.Title, NodePath: r.NodePath, Globs: []string{}, RelatedPaths: []Path{}, Activation: Auto}
	return Entry{ID: r.SectionID(), Fields: fields, Origin: &r.Origin, Source: FromFile}
}

// TaskSection is the section that a task is about, as it was flagged. No checkout rewrites that.
type TaskSection struct {
	SectionRef
	// Claimed is the section as the latest holder found it. It is nil if their checkout lacked it.
	Claimed *Origin `json:"claimed,omitzero"`
	// Repair is set once the task has been applied in a checkout.
	Repair *Repair `json:"repair,omitzero"`
	// Renamed is the section as a checkout last had it, if that was under another heading or in another file. It is only shown.
	Renamed *SectionRef `json:"renamed,omitzero"`
}

// Latest is the section under the name that a checkout last had for it.
func (s *TaskSection) Latest() *SectionRef { return cmp.Or(s.Renamed, &s.SectionRef) }

// IsKnownAs reports whether that name is this one's.
func (s *TaskSection) IsKnownAs(now *SectionRef) bool { return now.hasNameOf(s.Latest()) }

// unworked returns the section with no trace of a claim or a repair.
func (s *TaskSection) unworked() *TaskSection {
	return &TaskSection{SectionRef: s.SectionRef, Renamed: s.Renamed}
}

// Repair says where a section was repaired. Hash is that of the repaired text, and is empty if the section was removed.
type Repair struct {
	Branch string `json:"branch,omitzero"`
	Hash   string `json:"hash,omitzero"`
}

// Clean validates a task's section that came from outside. Nil is valid.
func (s *TaskSection) Clean() error {
	if s == nil {
		return nil
	}
	var branchErr error
	if s.Repair != nil {
		s.Repair.Branch, branchErr = CleanLine("branch", s.Repair.Branch)
	}
	return cmp.Or(s.SectionRef.Clean(), s.Claimed.Clean(), s.Renamed.Clean(), branchErr)
}

// IsOnSection reports whether the task's subject is a section. An older task on an entry may have a Section too.
func (t *Task) IsOnSection() bool { return t.Section != nil && t.SubjectID == t.Section.SectionID() }

// SubjectNoun is what a message calls the task's subject.
func (t *Task) SubjectNoun() string {
	if t.IsOnSection() {
		return "section"
	}
	return "entry"
}

// HandTo makes the task one about an entry, or with a section about that. A claim on it ends, since its text is elsewhere now.
func (t *Task) HandTo(subject Entry, section *SectionRef) {
	t.SubjectID, t.FlaggedVersion, t.Section = subject.ID, subject.Version, nil
	t.Locate(section)
	t.Reopen()
}

// Locate notes the section that the task is about, unless it has one already.
func (t *Task) Locate(section *SectionRef) {
	if t.Section == nil && section != nil {
		t.Section = &TaskSection{SectionRef: *section}
	}
}

// NoteName records what a checkout calls the task's section, and reports whether that is news. Nil says nothing.
func (t *Task) NoteName(now *SectionRef) bool {
	if now == nil || !t.IsOnSection() || t.Section.IsKnownAs(now) {
		return false
	}
	t.Section.Renamed = now
	if now.hasNameOf(&t.Section.SectionRef) {
		t.Section.Renamed = nil
	}
	return true
}

func (r *SectionRef) hasNameOf(other *SectionRef) bool {
	return r.File == other.File && r.Title == other.Title && slices.Equal(r.Heading, other.Heading)
}

// NoteClaimed records the section as whoever is about to repair it has it. Nil means that their checkout lacks it.
func (t *Task) NoteClaimed(section *SectionRef) {
	if !t.IsOnSection() {
		return
	}
	t.Section.Claimed = nil
	if section != nil {
		t.Section.Claimed = &section.Origin
	}
}

// CheckRepaired refuses to call a section repaired on the evidence of a checkout where it is not.
// now is nil if the checkout lacks it, and sawIt says that the caller is the one who found it as Claimed.
func (t *Task) CheckRepaired(now *SectionRef, sawIt bool) error {
	var claimed *Origin
	if sawIt {
		claimed = t.Section.Claimed
	}
	switch {
	case now == nil && claimed == nil:
		return Errorf(Conflict,
			"This checkout lacks the section %s, and its removal counts as a repair only if it was there at your claim. "+
				"Leave the task to a checkout that has it, or reject the task if the section is gone for good.",
			Quote(t.Section.String()))
	case now == nil:
		return nil
	case now.ReadsAs(&t.Section.Origin):
		return Errorf(Conflict,
			"%s still has the text that was flagged. Repair it and save the file, or reject the task if the text is true.", now.File.Rel())
	case now.ReadsAs(claimed):
		return Errorf(Conflict,
			"%s still has the text that you claimed. Repair it and save the file, or reject the task if the text is true.", now.File.Rel())
	}
	return nil
}

// NoteRepair records that a checkout on some branch has the section repaired, or with nil removed.
func (t *Task) NoteRepair(now *SectionRef, branch string) {
	t.Section.Repair = &Repair{Branch: branch}
	if now != nil {
		t.Section.Repair.Hash = now.Hash
	}
}

// AwaitsRepair reports whether a section still says what this task repaired in another checkout.
func (t *Task) AwaitsRepair(section Origin) bool {
	if t.Status != Applied || t.Section == nil || t.Section.Repair == nil {
		return false
	}
	return slices.ContainsFunc([]*Origin{&t.Section.Origin, t.Section.Claimed}, func(stale *Origin) bool {
		if stale == nil || stale.Hash != section.Hash {
			return false
		}
		// A repair that left the text alone mended the heading or the scope.
		return t.Section.Repair.Hash != stale.Hash || section.ReadsAs(stale)
	})
}

// RepairWarning is the doubt that an applied task casts on a checkout which lacks its repair.
func (t *Task) RepairWarning() Warning {
	message := fmt.Sprintf("This text was repaired %s, and this checkout lacks the repair. It was flagged as: %s "+
		"(If the repair was dropped, a person can run `freshet refresh reopen %s`.)",
		t.Section.Repair.where(), Shorten(t.Reason, 200), t.ID)
	return Warning{Message: message, AppliedRefreshID: t.ID}
}

func (r Repair) where() string {
	if r.Branch == "" {
		return "outside any branch"
	}
	return "on branch " + Quote(r.Branch)
}
