package store

import (
	"encoding/json"

	"freshet/server/internal/knowledge"
)

// Place is one path at which a live entry applies.
type Place struct {
	Path        knowledge.Path
	EntryNumber int64
	Tier        knowledge.Tier
	// globs stays encoded, because many entries share a list and few need it decoded.
	globs string
}

// GlobKey is equal for places with the same globs, and empty for a place with none.
func (p Place) GlobKey() string { return p.globs }

// Globs returns the globs that narrow the place.
func (p Place) Globs() (globs []string, err error) {
	err = json.Unmarshal([]byte(p.globs), &globs)
	return globs, err
}

// PlacesAt returns the places at exactly these paths.
func (tx *Tx) PlacesAt(paths ...knowledge.Path) ([]Place, error) {
	query := "SELECT path, entry_number, tier, globs FROM places WHERE workspace_id = ? AND path" + tx.dialect.inTextList
	columns := func(p *Place) []any { return []any{&p.Path, &p.EntryNumber, &p.Tier, &p.globs} }
	return queryRows(tx, columns, query, tx.workspace, tx.dialect.list(knowledge.Names(paths...)))
}

// placesOf maps each path of an entry to its globs. They narrow the node, but not a related path, which names its target itself.
func placesOf(f knowledge.Fields) map[knowledge.Path]string {
	places := map[knowledge.Path]string{f.NodePath: ""}
	if len(f.Globs) > 0 {
		places[f.NodePath] = toJSON(f.Globs)
	}
	for _, related := range f.RelatedPaths {
		places[related] = ""
	}
	return places
}

func (tx *Tx) insertPlaces(number int64, f knowledge.Fields) error {
	for path, globs := range placesOf(f) {
		err := tx.exec("INSERT INTO places (workspace_id, path, entry_number, tier, globs) VALUES (?, ?, ?, ?, ?)",
			tx.workspace, path, number, f.Tier(), globs)
		if err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) deletePlaces(number int64, f knowledge.Fields) error {
	for path := range placesOf(f) {
		err := tx.exec("DELETE FROM places WHERE workspace_id = ? AND path = ? AND entry_number = ?", tx.workspace, path, number)
		if err != nil {
			return err
		}
	}
	return nil
}
