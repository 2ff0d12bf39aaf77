package console

import (
	"cmp"
	"strings"

	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/textfile"
)

// diffLine is a line of a unified diff, whose Sign is +, -, @ or a space.
type diffLine struct{ Sign, Text string }

func diffOf(before, after string) (lines []diffLine) {
	const headerLines = 2
	for i, line := range strings.Split(textfile.Diff("", "", before, after), "\n") {
		if i >= headerLines && line != "" && line[0] != '\\' {
			lines = append(lines, diffLine{line[:1], line[1:]})
		}
	}
	return lines
}

// comparison is an entry's history, with what one version changed.
type comparison struct {
	api.History
	Shown knowledge.Version
	Diff  []diffLine
	After string
}

func (v *visit) version(number int) (knowledge.Version, error) {
	history, err := call(v, api.GetHistory, api.HistoryParams{ID: v.id(), Version: &number})
	if err != nil {
		return knowledge.Version{}, err
	}
	return history.Versions[0], nil
}

func showHistory(v *visit) (err error) {
	c := comparison{After: v.field("after")}
	if c.History, err = call(v, api.GetHistory, api.HistoryParams{ID: v.id(), Page: v.page()}); err != nil {
		return err
	}
	if c.Shown, err = v.version(cmp.Or(v.number("version"), c.Current.Version)); err != nil {
		return err
	}
	before := ""
	if c.Shown.Number > 1 {
		previous, err := v.version(c.Shown.Number - 1)
		if err != nil {
			return err
		}
		before = exchange.Render(previous.Fields)
	}
	c.Diff = diffOf(before, exchange.Render(c.Shown.Fields))
	return v.renderAt(c.Current.NodePath, "history", c.Current.Title, c)
}

func revertEntry(v *visit) error {
	number := v.number("version") // the service refuses version 0
	precondition := api.Precondition{ExpectedVersionID: v.field("version_id")}
	reverted, err := call(v, api.UpdateEntry, api.UpdateParams{ID: v.id(), RevertTo: &number, Precondition: precondition})
	if knowledge.CodeOf(err) == knowledge.Conflict {
		return knowledge.Errorf(knowledge.Conflict,
			"This entry has changed since that page was loaded, so it was not reverted. Look at its newest version first.")
	}
	if err != nil {
		return err
	}
	return v.redirect(entryPath(v.id())+"/history", noticeIf(reverted.Changed, "reverted"))
}
