package knowledge

// Subject is a text that can be doubted: a stored entry, or what an instruction file says.
type Subject struct {
	// Entry is set for an entry, and File for a file.
	Entry *Entry
	File  Path
	Text  string
}

// EntrySubject returns an entry as a subject.
func EntrySubject(entry Entry) Subject { return Subject{Entry: &entry, Text: entry.Content} }

// FileSubject returns a file's text as a subject.
func FileSubject(file Path, text string) Subject { return Subject{File: file, Text: text} }

// IsFile reports whether the checkout owns the text. Otherwise the store does.
func (s Subject) IsFile() bool { return s.Entry == nil }

// Key is the entry's id or the file's name. The ids of findings are made from it, so it must not change.
func (s Subject) Key() string {
	if s.IsFile() {
		return s.File.Rel()
	}
	return s.Entry.ID
}

// Name is what a diff or a message calls the subject.
func (s Subject) Name() string {
	if s.IsFile() {
		return s.Key()
	}
	return "entry " + s.Key()
}

// SourceFile is the file that the text is in or came from, or "" if it has none.
func (s Subject) SourceFile() Path {
	if s.IsFile() || s.Entry.Origin == nil {
		return s.File
	}
	return s.Entry.Origin.File
}
