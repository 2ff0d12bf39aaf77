package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (a *application) deleteCommand() *cobra.Command {
	var params api.DeleteParams
	command := a.command("delete ID...", "Move entries to the archive, or take sections out of their files",
		"freshet delete 7k2m\nfreshet delete 7k2m --refresh q9x4   # and close its task as applied",
		func(ctx context.Context, s *app.Session, args []string) error {
			params.IDs = args
			return callAndShow(ctx, a, s, api.DeleteEntries, params, func(p *printer, list api.EntryList) {
				p.linef("Undo with: freshet restore %s", strings.Join(p.eachEntry("Deleted", list.Entries), " "))
			})
		})
	preconditionFlags(command, &params.Precondition)
	return command
}

func (a *application) restoreCommand() *cobra.Command {
	return a.command("restore ID...", "Bring entries and sections back from the archive", "freshet list --archived\nfreshet restore 7k2m",
		func(ctx context.Context, s *app.Session, args []string) error {
			live := notInArchive(ctx, s, args)
			return callAndShow(ctx, a, s, api.RestoreEntries, api.EntryIDs{IDs: args}, func(p *printer, list api.EntryList) {
				for _, entry := range list.Entries {
					if slices.ContainsFunc(live, func(start string) bool { return strings.HasPrefix(entry.ID, start) }) {
						p.linef("%s \"%s\" is not in the archive. See `freshet list --archived`.", styled{cyan, entry.ID}, entry.Title)
					} else {
						p.eachEntry("Restored", []knowledge.Entry{entry})
					}
				}
				p.notes(list.Notes)
			})
		})
}

// notInArchive returns those of some ids, which may be shortened, that name nothing that was deleted.
func notInArchive(ctx context.Context, s *app.Session, ids []string) []string {
	archive, err := api.ListEntries.Call(ctx, s, api.ListEntriesParams{Archived: true})
	if err != nil {
		return nil // a section can be restored with no store
	}
	starts := strings.Fields(strings.ToLower(strings.Join(ids, " ")))
	return slices.DeleteFunc(starts, func(start string) bool {
		return slices.ContainsFunc(archive.Entries, func(e knowledge.Entry) bool { return strings.HasPrefix(e.ID, start) }) ||
			slices.ContainsFunc(archive.Sections, func(e api.FileSection) bool { return strings.HasPrefix(e.ID, start) })
	})
}

// eachEntry says what happened to each entry, and returns their ids.
func (p *printer) eachEntry(verb string, entries []knowledge.Entry) (ids []string) {
	for _, entry := range entries {
		if entry.IsSection() {
			p.linef("%s section %s \"%s\" of %s.", verb, styled{cyan, entry.ID}, entry.Title, entry.Origin.File.Rel())
		} else {
			p.linef("%s %s %s \"%s\".", verb, entry.Kind, styled{cyan, entry.ID}, entry.Title)
		}
		p.warnings("", entry.Warnings)
		ids = append(ids, entry.ID)
	}
	return ids
}

func (a *application) purgeCommand() *cobra.Command {
	return a.command("purge ID...", "Destroy archived entries, or the saved edits of sections, after asking", "freshet purge 7k2m",
		func(ctx context.Context, s *app.Session, args []string) error {
			var entries []knowledge.Entry
			for _, id := range args {
				entry, err := exchange.EntryAt(ctx, s, id, nil)
				if err == nil {
					err = api.CheckPurgeable(entry.Entry)
				}
				if err != nil {
					return err
				}
				entries = append(entries, entry.Entry)
			}
			if !isTerminal(a.In) {
				return knowledge.Errorf(knowledge.PermissionDenied,
					"A purge is permanent, so it must be confirmed at an interactive terminal. Run it in one.")
			}
			ids := newPrinter(a.Err).eachEntry("About to purge", entries)
			if !a.confirm(ctx, "This destroys every version and task, and cannot be undone. Purge?") {
				return knowledge.Errorf(knowledge.PermissionDenied, "Nothing was purged.")
			}
			params := api.PurgeParams{EntryIDs: api.EntryIDs{IDs: ids}, Confirmed: true}
			return callAndShow(ctx, a, s, api.PurgeEntries, params, func(p *printer, purged api.Purged) {
				p.linef("Purged %s.", knowledge.Count(len(purged.IDs), "entry", "entries"))
			})
		})
}
