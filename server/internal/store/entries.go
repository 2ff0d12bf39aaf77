package store

import (
	"freshet/server/internal/knowledge"
)

const entryTables = " FROM entries e JOIN versions v ON v.workspace_id = e.workspace_id AND v.entry_id = e.id AND v.number = e.version"

// Detail says whether a query loads content. Its value is the SQL that does so.
type Detail string

// The two details.
const (
	WithContent    Detail = "v.content"
	WithoutContent Detail = "''"
)

func fieldNames(detail Detail) string {
	return "e.kind, v.title, v.node_path, v.globs, v.related_paths, v.activation, v.priority, v.description, " + string(detail)
}

func fieldColumns(f *knowledge.Fields) []any {
	return []any{
		&f.Kind, &f.Title, &f.NodePath, fromJSON{&f.Globs}, fromJSON{&f.RelatedPaths},
		&f.Activation, &f.Priority, &f.Description, &f.Content,
	}
}

func entryNames(detail Detail) string {
	return "e.id, e.origin, e.version, v.version_id, e.archived, v.created_at, " + fieldNames(detail)
}

func entryColumns(e *knowledge.Entry) []any {
	own := []any{&e.ID, fromJSON{&e.Origin}, &e.Version, &e.VersionID, &e.Archived, fromMillis{&e.UpdatedAt}}
	return append(own, fieldColumns(&e.Fields)...)
}

func (tx *Tx) entriesWhere(c *conditions, detail Detail) ([]knowledge.Entry, error) {
	return queryRows(tx, entryColumns, "SELECT "+entryNames(detail)+entryTables+c.String(), c.args...)
}

func (tx *Tx) entriesInOrder(c *conditions, order string, limit int) ([]knowledge.Entry, error) {
	query := "SELECT " + entryNames(WithContent) + entryTables + c.String() + "ORDER BY " + order + limitClause
	return queryRows(tx, entryColumns, query, c.limited(limit)...)
}

// Entry returns an entry, archived or not.
func (tx *Tx) Entry(id string) (entry knowledge.Entry, found bool, err error) {
	return first(tx.entriesWhere(where("e.workspace_id = ? AND e.id = ?", tx.workspace, id), WithContent))
}

// EntriesByID returns those of the entries that exist, keyed by id.
func (tx *Tx) EntriesByID(ids []string, detail Detail) (map[string]knowledge.Entry, error) {
	c := where("e.workspace_id = ? AND e.id"+tx.dialect.inTextList, tx.workspace, tx.dialect.list(ids))
	entries, err := tx.entriesWhere(c, detail)
	byID := make(map[string]knowledge.Entry, len(entries))
	for _, entry := range entries {
		byID[entry.ID] = entry
	}
	return byID, err
}

// EntryIDs returns up to five ids that start with prefix.
func (tx *Tx) EntryIDs(prefix string) ([]string, error) { return tx.idsWithPrefix("entries", prefix) }

// EntriesByNumber returns entries keyed by the numbers that places and the search index know them by.
func (tx *Tx) EntriesByNumber(numbers []int64) (map[int64]knowledge.Entry, error) {
	type row struct {
		entry  knowledge.Entry
		number int64
	}
	columns := func(r *row) []any { return append(entryColumns(&r.entry), &r.number) }
	// Each number is looked up, where the workspace's index would be scanned.
	c := where(tx.dialect.noIndex+"e.workspace_id = ? AND e.number"+tx.dialect.inList, tx.workspace, tx.dialect.list(numbers))
	rows, err := queryRows(tx, columns, "SELECT "+entryNames(WithContent)+", e.number"+entryTables+c.String(), c.args...)
	byNumber := make(map[int64]knowledge.Entry, len(rows))
	for _, r := range rows {
		byNumber[r.number] = r.entry
	}
	return byNumber, err
}

// EntriesTitled returns the live entries of a kind that have this title at this path.
func (tx *Tx) EntriesTitled(f knowledge.Fields) ([]string, error) {
	const query = "SELECT id FROM entries WHERE workspace_id = ? AND node_path = ? AND title_key = ? AND kind = ? AND NOT archived"
	return queryColumn[string](tx, query, tx.workspace, f.NodePath, knowledge.TitleKey(f.Title), f.Kind)
}

// EntryFilter chooses entries. Its zero value is every live one.
type EntryFilter struct {
	// Path keeps the entries at or below it, or with Exact only those at it.
	Path     knowledge.Path
	Exact    bool
	Kind     knowledge.Kind
	Archived bool
	Flagged  bool
}

func (tx *Tx) filterEntries(filter EntryFilter) *conditions {
	c := where("e.workspace_id = ? AND e.archived = ?", tx.workspace, filter.Archived).ofKind("e.kind", filter.Kind)
	if filter.Flagged {
		c.and("e.id IN (SELECT entry_id FROM tasks WHERE workspace_id = ? AND "+isOpen+")", tx.workspace)
	}
	if filter.Exact {
		return c.and("e.node_path = ?", filter.Path)
	}
	return c.within("e.node_path", filter.Path)
}

// Entries returns a page of entries by path and then age, starting after the entry with id after.
func (tx *Tx) Entries(filter EntryFilter, after string, limit int) ([]knowledge.Entry, error) {
	c := tx.filterEntries(filter)
	if after != "" {
		c.and("(e.node_path, e.number) > (SELECT node_path, number FROM entries WHERE workspace_id = ? AND id = ?)", tx.workspace, after)
	}
	order := "e.node_path, e.number"
	if filter.Flagged {
		// These match few entries, so finding them and sorting is quicker than walking every path in order.
		order = tx.dialect.noIndex + order
	}
	return tx.entriesInOrder(c, order, limit)
}

// EntriesByAge returns a page of all entries, archived ones included, oldest first.
func (tx *Tx) EntriesByAge(after string, limit int) ([]knowledge.Entry, error) {
	c := where(tx.dialect.noIndex+"e.workspace_id = ?", tx.workspace)
	if after != "" {
		c.and("e.number > (SELECT number FROM entries WHERE workspace_id = ? AND id = ?)", tx.workspace, after)
	}
	return tx.entriesInOrder(c, "e.number", limit)
}

// SetOrigin records where an entry came from, without a new version.
func (tx *Tx) SetOrigin(id string, origin knowledge.Origin) error {
	return tx.exec("UPDATE entries SET origin = ?, origin_file = ? WHERE workspace_id = ? AND id = ?",
		toJSON(origin), origin.File, tx.workspace, id)
}
