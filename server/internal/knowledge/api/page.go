package api

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
)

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

// SearchCursor counts the matches that came before a page: from the store's index, and from a checkout's files.
type SearchCursor struct{ Stored, InFiles int }

// ParseSearchCursor reads a next_cursor of a search. The empty one is the start.
func ParseSearchCursor(text string) (SearchCursor, error) {
	first, second, _ := strings.Cut(text, "+")
	stored, storedErr := strconv.Atoi(cmp.Or(first, "0"))
	inFiles, filesErr := strconv.Atoi(cmp.Or(second, "0"))
	if storedErr != nil || filesErr != nil || stored < 0 || inFiles < 0 {
		return SearchCursor{}, BadCursor(text)
	}
	return SearchCursor{stored, inFiles}, nil
}

func (c SearchCursor) String() string {
	if c.InFiles == 0 {
		return strconv.Itoa(c.Stored)
	}
	return fmt.Sprint(c.Stored, "+", c.InFiles)
}

// CutPage drops the items past the limit, and returns the cursor of the next page if there is one.
func CutPage[T any](page Page, items []T, cursorAfter func(T) string) ([]T, string) {
	if page.Limit == 0 || len(items) <= page.Limit {
		return items, ""
	}
	return items[:page.Limit], cursorAfter(items[page.Limit-1])
}
