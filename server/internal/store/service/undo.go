package service

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// undoChanges puts each entry back as it was before its span, with new versions. If one has
// changed again since, nothing is undone: the caller may not have seen that later work.
func (u *unit) undoChanges(p api.Spans) (api.EntryList, error) {
	ids := make([]string, len(p.Spans))
	spans := map[string]api.Span{}
	for i, span := range p.Spans {
		_, isRepeated := spans[span.ID]
		if isRepeated || span.Before < 0 || span.Before >= span.After {
			return api.EntryList{}, knowledge.Errorf(knowledge.InvalidArgs,
				"Give each entry once, with the number of its version before the change and of the one after.")
		}
		ids[i] = span.ID
		spans[span.ID] = span
	}
	return u.forEach(ids, "", func(entry knowledge.Entry) (knowledge.Entry, error) {
		span := spans[entry.ID]
		after, err := u.version(entry, span.After)
		if err != nil {
			return entry, err
		}
		// Text is compared, not numbers, so that changes can be undone one after another.
		if !after.Equal(entry.Fields) || after.Archived != entry.Archived {
			return entry, knowledge.Errorf(knowledge.Conflict,
				"%s has changed again since, so nothing was undone. Choose a version to revert to in its history.",
				knowledge.Quote(entry.Title))
		}
		return u.bringBack(entry, span.Before)
	})
}

// bringBack gives an entry the text of an earlier version, and puts it in or out of the archive as that was. Version 0 is no entry.
func (u *unit) bringBack(entry knowledge.Entry, number int) (knowledge.Entry, error) {
	if number == 0 {
		return u.archive(entry, nil)
	}
	earlier, err := u.version(entry, number)
	if err != nil {
		return entry, err
	}
	result, err := u.updateEntry(api.UpdateParams{ID: entry.ID, Restore: true, RevertTo: &number})
	if err != nil || !earlier.Archived {
		return result.Entry, err
	}
	return u.archive(result.Entry, nil)
}
