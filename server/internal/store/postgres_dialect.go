package store

import (
	"strconv"
	"strings"
	"sync"

	"freshet/server/internal/lazy"
)

var (
	// Besides the lists, these are hints to SQLite's planner.
	postgresWords = strings.NewReplacer(inList, " = ANY(?)", inTexts, " = ANY(CAST((SELECT CAST(? AS text[])) AS text[]))",
		"+e.", "e.", " CROSS JOIN ", " JOIN ",
		" INDEXED BY tasks_by_entry", "")
	placeholder = lazy.Regexp(`\?\d*`)
	// Text is compared by its bytes, as paths and ids are in SQLite and in Go.
	postgresTypes = strings.NewReplacer("INTEGER PRIMARY KEY", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
		"INTEGER", "BIGINT", "TEXT", `TEXT COLLATE "C"`, " WITHOUT ROWID", "")

	translations sync.Map
)

// inPostgresWords translates a statement that is written as SQLite takes it.
func inPostgresWords(statement string) string {
	if known, ok := translations.Load(statement); ok {
		return known.(string)
	}
	count := 0
	translated := placeholder().ReplaceAllStringFunc(postgresWords.Replace(statement), func(mark string) string {
		if count++; mark == "?" {
			return "$" + strconv.Itoa(count)
		}
		return "$" + mark[1:]
	})
	translations.Store(statement, translated)
	return translated
}

func withArrays(args []any) []any { return withLists(args, func(slice any) any { return slice }) }
