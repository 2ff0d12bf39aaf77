package sections

import (
	"freshet/server/internal/check/guard"
	"freshet/server/internal/knowledge"
)

// checkGuards refuses an assistant's change that a guard stops. The hook cannot, since it sees only a section's id, and may not be there.
func (c *Change) checkGuards() error {
	if c.library.store.IsPerson() {
		return nil
	}
	guards, _ := guard.Load(c.library.folder.Checkout) // check and doctor name the broken ones
	for _, path := range c.changed() {
		d := c.drafts[path]
		for _, name := range c.namesOf(path) {
			if verdict, isStopped := guards.Judge(guard.Edit{Path: name, Before: d.read, After: d.text}); isStopped {
				return refusalFor(verdict)
			}
		}
	}
	return nil
}

// namesOf returns a file's real path and the links through which assistants read it. A guard may name any of them.
func (c *Change) namesOf(path knowledge.Path) []knowledge.Path {
	names := []knowledge.Path{path}
	if file := c.library.files[path]; file != nil {
		for _, name := range file.Names {
			names = append(names, name.Path)
		}
	}
	return names
}

func refusalFor(verdict guard.Verdict) error {
	if verdict.Action == guard.Ask {
		verdict.Message += " Freshet's tools cannot ask for approval, so ask the user to make or approve the edit in the file itself."
	}
	return knowledge.Errorf(knowledge.PermissionDenied, "Nothing was written. %s", verdict.Message)
}
