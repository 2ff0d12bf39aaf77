package api

import "freshet/server/internal/knowledge"

// cleanScope cleans a path that narrows a list. Empty means everywhere.
func cleanScope(path *knowledge.Path) (err error) {
	if *path != "" {
		*path, err = path.Clean()
	}
	return err
}

// Page asks for part of a list. A limit of 0 means all of it.
type Page struct {
	Cursor string `json:"cursor,omitzero"`
	Limit  int    `json:"limit,omitzero"`
}

func (p Page) check() error {
	if p.Limit < 0 {
		return knowledge.Errorf(knowledge.InvalidArgs, "The limit cannot be negative. Leave it out for the whole list.")
	}
	return nil
}

// BadCursor refuses a cursor that no page of the list gave.
func BadCursor(cursor string) error {
	return knowledge.Errorf(knowledge.InvalidArgs,
		"%s is not a cursor of this list. Pass the last next_cursor as it is, or start again without one.", knowledge.Quote(cursor))
}
