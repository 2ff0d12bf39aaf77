package sections

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/evidence"
)

// Standing is what a checkout makes of a stored entry.
type Standing int

const (
	// Stored entries say what the store says: those written in Freshet, and imports that were edited or detached.
	Stored Standing = iota
	// Following is an unedited import whose section is here.
	Following
	// Retired is an unedited import whose section this checkout has removed.
	Retired
	// NotYet is an unedited import whose section this checkout has never had, because it is from before it.
	NotYet
)

// Standing returns that of an entry which has been located.
func (l *Library) Standing(entryID string) Standing {
	if l.Followed(entryID) != nil {
		return Following
	}
	return l.standings[entryID]
}

// Followed returns the section that an entry which has been located follows, or nil.
func (l *Library) Followed(entryID string) *Section {
	if s := l.byID[entryID]; s != nil && s.IsFollowed {
		return s
	}
	return nil
}

// Locate reads the files that some entries were imported from, and works out how each of them stands.
func (l *Library) Locate(ctx context.Context, entries ...knowledge.Entry) error {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e knowledge.Entry) bool {
		_, isSettled := l.standings[e.ID]
		return e.Origin == nil || e.Origin.Detached || e.Archived || e.IsSection() || isSettled || l.byID[e.ID] != nil
	})
	if len(entries) == 0 {
		return nil
	}
	known, err := l.knownFiles(ctx)
	if err != nil {
		return err
	}
	var orphans []knowledge.Entry
	for _, entry := range entries {
		place := known.placeOf(entry.Origin.File)
		file, err := l.File(ctx, place, entry.NodePath)
		if err != nil {
			return err
		}
		l.standings[entry.ID] = Stored
		// A file that is unreadable, left out of a sparse checkout, or perhaps moved, proves nothing.
		isAbsent := known.isSure && known.movedTo[entry.Origin.File] == "" && !l.folder.Checkout.Has(place)
		if l.byID[entry.ID] == nil && (file != nil || isAbsent) && isUneditedOrphan(entry) {
			orphans = append(orphans, entry)
		}
	}
	return l.weighOrphans(ctx, orphans)
}

func isUneditedOrphan(entry knowledge.Entry) bool {
	source, isRecognized := instructions.Recognize(entry.Origin.File)
	asRead := knowledge.Fields{NodePath: source.Scope}
	if !isRecognized {
		asRead = knowledge.Fields{NodePath: entry.NodePath, RelatedPaths: entry.RelatedPaths} // that was up to its importers
	}
	return entry.IsUnedited(asRead)
}

func (l *Library) weighOrphans(ctx context.Context, orphans []knowledge.Entry) error {
	var unread []knowledge.Path
	for _, entry := range orphans {
		if l.imports[entry.ID] == nil && !slices.Contains(unread, entry.Origin.File) {
			unread = append(unread, entry.Origin.File)
		}
	}
	if _, err := l.records(ctx, unread); err != nil || len(orphans) == 0 {
		return err
	}
	var imports []knowledge.Import
	for _, entry := range orphans {
		if imported := l.imports[entry.ID]; imported != nil {
			imports = append(imports, *imported)
		}
	}
	standings, isSound := ask(ctx, l, func(view *evidence.View) map[string]Standing {
		standings := map[string]Standing{}
		for _, imported := range imports {
			standings[imported.ID] = standingOfOrphan(view, imported)
		}
		return standings
	})
	if isSound {
		maps.Copy(l.standings, standings)
	}
	return nil
}

// standingOfOrphan withholds an entry only on evidence that its section is still to come. In doubt, it is delivered with a warning.
func standingOfOrphan(view *evidence.View, imported knowledge.Import) Standing {
	switch {
	case imported.Commit == "" || !view.HasHistory() || view.IsShallow() || everHad(view, imported.Entry, false):
		return Retired
	case !view.Includes(imported.Commit):
		return NotYet
	case everHad(view, imported.Entry, true):
		return NotYet // it was imported before it was committed, on another branch
	}
	return Retired
}

// everHad reports whether an import's file once had a section with the text that was imported.
func everHad(view *evidence.View, entry knowledge.Entry, anyBranch bool) bool {
	source := instructions.SourceOf(entry.Origin.File)
	firstLine, _, _ := strings.Cut(strings.TrimSpace(entry.Content), "\n")
	return view.EverHad(source.Path, anyBranch, entry.Origin.Hash, func(text string) bool {
		if !strings.Contains(text, strings.TrimSpace(firstLine)) {
			return false
		}
		parsed, _ := source.Parse(text) // text that cannot be imported has no sections
		return slices.ContainsFunc(parsed.Sections, func(s instructions.Located) bool { return s.Origin.Hash == entry.Origin.Hash })
	})
}

// RetiredWarning is the doubt about an import whose section was removed.
func RetiredWarning(entry knowledge.Entry) knowledge.Warning {
	return knowledge.Warning{Message: fmt.Sprintf(
		"It was imported from %s, and has since been removed from there. "+
			"If it was retired, delete it. To keep it, run `freshet origin detach %s`.",
		entry.Origin.File.Rel(), entry.ID)}
}

// IsBehind reports whether a section would take its import backwards: this checkout lacks the change that the entry last took.
func (l *Library) IsBehind(ctx context.Context, s *Section) (bool, error) {
	if s.Import == nil || s.Import.Archived || s.Import.Commit == "" || s.Origin.SaysTheSame(*s.Import.Origin) {
		return false, nil
	}
	// An entry with a text of its own is never overwritten, from any checkout.
	if s.Import.Origin.Detached || knowledge.TextHash(s.Import.Content) != s.Import.Origin.Hash {
		return false, nil
	}
	history, err := api.GetHistory.Call(ctx, l.store, api.HistoryParams{ID: s.Import.ID})
	if err != nil {
		return false, err
	}
	wasSuperseded := slices.ContainsFunc(history.Versions[1:], func(v knowledge.Version) bool {
		return v.Origin != nil && v.Origin.SaysTheSame(s.Origin)
	})
	var gaps []string
	isBehind, isSound := ask(ctx, l, func(view *evidence.View) bool {
		defer func() { gaps = view.Gaps }()
		isLater := view.Includes(s.Import.Commit)
		if everHad(view, s.Import.Entry, false) {
			// The commit itself does not survive a squash or a rebase.
			return wasSuperseded && !isLater
		}
		// The entry took a text that was not committed yet. Only that branch can have gone on from it.
		return wasSuperseded || !isLater || view.Branch() != s.Import.Branch
	})
	if !isSound {
		return false, knowledge.Errorf(knowledge.Internal,
			"Nothing was changed, since git cannot say whether %s is newer than its entries. Add --force to go ahead. %s",
			s.File.Path.Rel(), strings.Join(gaps, " "))
	}
	return isBehind, nil
}
