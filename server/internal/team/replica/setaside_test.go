package replica_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"freshet/server/internal/app/workspace"
	"freshet/server/internal/assistant/connect"
	"freshet/server/internal/assistant/doctor"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/teamkit"
)

// backedUp is a team with the rule "Retries", a member, and a backup that has them.
func backedUp(t *testing.T) (l *link, m member, rule string, restore func()) {
	SQLiteOnly(t)
	database, backup := NewDatabase(t), filepath.Join(t.TempDir(), "backup.db")
	l = newLink(t, database)
	rule = l.addRule("Retries")
	OK(t, store.BackUp(t.Context(), database, backup))
	m = l.join("member")
	// An update in the background would have the turn, and catchUp would then return before the copy is whole.
	<-m.Home.Stop()
	return l, m, rule, func() { l.serve(backup) }
}

func (l *link) edit(id, content string) {
	Must(api.UpdateEntry.Call(l.T.Context(), l.owner(), api.UpdateParams{ID: id, Patch: knowledge.Patch{Content: &content}}))
}

func (l *link) delete(id string) api.EntryIDs {
	ids := api.EntryIDs{IDs: []string{id}}
	Must(api.DeleteEntries.Call(l.T.Context(), l.owner(), api.DeleteParams{EntryIDs: ids}))
	return ids
}

func (l *link) purge(id string) {
	Must(api.PurgeEntries.Call(l.T.Context(), l.owner(), api.PurgeParams{EntryIDs: l.delete(id), Confirmed: true}))
}

// texts returns the content of each version of an entry on the server, oldest first.
func (l *link) texts(id string) (texts []string) {
	records := Must(api.ExportRecords.Call(l.T.Context(), l.owner(), api.Page{})).Records
	for _, version := range records[slices.IndexFunc(records, func(r knowledge.Record) bool { return r.ID == id })].Versions {
		texts = append(texts, version.Content)
	}
	return texts
}

func (m member) catchUp() { OK(m.link.T, m.replica().CatchUp(m.link.T.Context())) }

func (m member) setAsideCount() int { return len(m.replica().SetAside(m.link.T.Context())) }

// importSetAside reads each file as `freshet import` does, and returns the last report.
func (m member) importSetAside(t *testing.T, into api.Caller) (report api.ImportReport) {
	var batches []exchange.Batch
	for _, kept := range m.replica().SetAside(t.Context()) {
		var batch exchange.Batch
		OK(t, batch.AddJSONLines(kept.File, bytes.NewReader(Must(os.ReadFile(kept.File)))))
		batches = append(batches, batch)
	}
	for _, batch := range batches {
		params := api.RecordsParams{Stream: batch.Records, Tombstones: batch.Tombstones, SectionTasks: batch.SectionTasks}
		report = Must(api.ImportRecords.Call(t.Context(), into, params))
	}
	return report
}

func TestWhatARestoredServerLostIsSetAsideUntilItIsImported(t *testing.T) {
	for _, pageLimit := range []int{0, 1} {
		ctx := t.Context()
		l, m, rule, restore := backedUp(t)
		l.addRule("Ledger")
		l.edit(rule, "Four.")
		l.edit(rule, "Five.")
		l.delete(l.Entry)
		exported := func() string {
			records := Must(api.ExportRecords.Call(ctx, l.owner(), api.Page{})).Records
			for i := range records {
				records[i].Refreshes = nil
			}
			return string(api.Encode(records))
		}
		flags := []api.FlagParams{{SubjectID: rule, Reason: "Six now"}, {File: "AGENTS.md", Heading: "Prices", Reason: "Euros now"}}
		for _, flag := range flags {
			Must(m.request().Flag(ctx, flag))
		}
		before := exported()

		restore()
		l.set(conditions{pageLimit: pageLimit})
		m.catchUp()
		m.equalsServer(t)
		m.replica().Erase()
		OK(t, os.RemoveAll(m.Home.CacheDir()))
		m.catchUp()
		kept := Must(m.request().Status(ctx)).SetAside
		Equal(t, []int{len(kept), kept[0].Entries, kept[0].SectionTasks}, []int{1, 3, 1})
		Equal(t, Must(m.request().Workspace.TeamStatus(ctx, api.NoParams{})).SetAside, kept)
		diagnoses := doctor.Examine(ctx, m.request(), connect.Place{Home: t.TempDir()}, "test")
		Contains(t, fmt.Sprint(diagnoses), "restored from a backup", kept[0].File)

		report := m.importSetAside(t, m.request())
		Equal(t, []int{report.Created, report.Updated, report.SectionTasks}, []int{1, 2, 1})
		Equal(t, exported(), before)
		var reasons []string
		for _, task := range Must(api.ListRefreshes.Call(ctx, l.owner(), api.ListRefreshesParams{})).Refreshes {
			reasons = append(reasons, task.Reason)
		}
		Equal(t, slices.Sorted(slices.Values(reasons)), []string{"Euros now", "Six now"})
		m.catchUp()
		Equal(t, m.setAsideCount(), 0)
	}
}

func TestLostVersionsDoNotBuryWhatWasWrittenAfterTheRestore(t *testing.T) {
	l, m, rule, restore := backedUp(t)
	teammate := l.join("admin")
	l.edit(rule, "Lost.")
	m.catchUp()
	teammate.catchUp()
	restore()
	l.edit(rule, "Newer.")
	m.catchUp()
	teammate.catchUp()

	Contains(t, m.importSetAside(t, m.request()).Entries[0].Detail, "back in its history")
	Equal(t, teammate.importSetAside(t, l.owner()).Unchanged, 1)
	Equal(t, l.texts(rule), []string{"About Retries", "Newer.", "Lost.", "Newer."})
	teammate.catchUp()
	Equal(t, []int{m.setAsideCount(), teammate.setAsideCount()}, []int{0, 0})
}

func TestAnImportOfLostVersionsIsUndoneWhole(t *testing.T) {
	l, m, rule, restore := backedUp(t)
	l.edit(rule, "Four.")
	l.edit(rule, "Five.")
	m.catchUp()
	restore()
	m.catchUp()
	m.importSetAside(t, m.request())
	Equal(t, Must(api.UndoImport.Call(t.Context(), m.request(), api.NoParams{})), api.Undone{Undone: 1, Kept: []api.ImportItem{}})
	Equal(t, l.texts(rule), []string{"About Retries", "Four.", "Five.", "About Retries"})
}

func TestLostVersionsAreNoWayRoundSomebodyElsesDelete(t *testing.T) {
	l, m, _, restore := backedUp(t)
	Must(api.RestoreEntries.Call(t.Context(), l.owner(), api.EntryIDs{IDs: []string{l.Deleted}}))
	m.catchUp()
	restore()
	m.catchUp()
	Equal(t, []int{m.importSetAside(t, m.request()).Differs, m.setAsideCount()}, []int{1, 1})
	Equal(t, m.importSetAside(t, l.owner()).Updated, 1)
	Equal(t, Must(api.GetEntry.Call(t.Context(), m.request(), api.GetEntryParams{ID: l.Deleted})).Archived, false)
}

func TestWhatIsPurgedIsNotKeptAside(t *testing.T) {
	l, m, rule, restore := backedUp(t)
	early := l.addRule("zanzibar")
	l.edit(rule, "quince")
	l.edit(l.Entry, "medlar")
	m.catchUp()
	l.purge(early)
	m.catchUp()
	restore()
	l.purge(l.Entry)
	m.catchUp()
	Equal(t, []bool{m.holds("zanzibar"), m.holds("medlar"), m.holds("quince")}, []bool{false, false, true})

	l.purge(rule)
	m.catchUp()
	Equal(t, []any{m.holds("quince"), m.setAsideCount()}, []any{false, 0})
}

func TestAPurgeThatARestoreUndidIsToldUntilItIsMadeAgain(t *testing.T) {
	l, m, rule, restore := backedUp(t)
	l.purge(rule)
	m.catchUp()
	restore()
	l.set(conditions{pageLimit: 1})
	m.catchUp()
	Contains(t, m.replica().SetAside(t.Context())[0].Problem(), "brought back what was purged: "+rule)
	l.purge(rule)
	m.catchUp()
	Equal(t, m.setAsideCount(), 0)
}

func TestTheLastCopyOutlastsWhatComesWithARestore(t *testing.T) {
	for name, happen := range map[string]func(*testing.T, member){
		"an older release": func(t *testing.T, m member) {
			m.link.set(conditions{isOlder: true})
			Refused(t, m.replica().CatchUp(t.Context()), knowledge.AuthRequired)
			m.link.set(conditions{})
		},
		"a new address": func(t *testing.T, m member) {
			Must(m.request().Workspace.Join(t.Context(), workspace.JoinParams{URL: m.link.URL, Token: m.link.Tokens["member"]}))
		},
		"nowhere to set it aside": func(t *testing.T, m member) {
			obstacle := filepath.Dir(m.Home.SetAsideDir(m.link.WorkspaceID))
			OK(t, os.WriteFile(obstacle, []byte(teamkit.Private), 0o600))
			m.catchUp()
			OK(t, os.Remove(obstacle))
		},
	} {
		t.Run(name, func(t *testing.T) {
			l, m, _, restore := backedUp(t)
			l.addRule("Ledger")
			m.catchUp()
			restore()
			happen(t, m)
			m.catchUp()
			Equal(t, m.importSetAside(t, m.request()).Created, 1)
		})
	}
}

func TestAQueuedFlagWaitsForItsLostEntry(t *testing.T) {
	l, m, _, restore := backedUp(t)
	id := l.addRule("Ledger")
	m.catchUp()
	l.set(down)
	Must(m.request().Flag(t.Context(), api.FlagParams{SubjectID: id, Reason: "While it was down"}))
	restore()
	l.set(conditions{})
	m.catchUp()
	m.importSetAside(t, m.request())
	m.catchUp()
	Contains(t, l.State(), "While it was down")
	Equal(t, m.replica().Queued(), 0)
}

// This one needs no backup, so it runs on PostgreSQL too.
func TestOnlyARecordThatWasSetAsideAddsVersions(t *testing.T) {
	ctx, l := t.Context(), newLink(t, NewDatabase(t))
	record := Must(api.ExportRecords.Call(ctx, l.owner(), api.Page{})).Records[0]
	next := record.Versions[1]
	next.Number, next.VersionID, next.Content = 3, knowledge.NewToken(), "Lost."
	record.Entry, record.Versions = next.Entry(), append(record.Versions, next)
	for _, want := range []api.Outcome{api.Differs, api.Updated} {
		report := Must(api.ImportRecords.Call(ctx, l.Client("member"), api.RecordsParams{Records: []knowledge.Record{record}}))
		Equal(t, report.Entries[0].Outcome, want)
		record.SetAside = true
	}
	Equal(t, l.texts(l.Entry)[2:], []string{"Lost."})
}

func TestATokenThatIsNewerThanTheBackupDoesNotCostTheLastCopy(t *testing.T) {
	for _, isRefusedFirst := range []bool{true, false} {
		ctx := t.Context()
		l, _, _, restore := backedUp(t)
		invite := func() string {
			who := api.RoleParams{MemberParams: api.MemberParams{Email: teamkit.Email("late")}, Role: knowledge.MemberRole}
			return Must(api.InviteMember.Call(ctx, l.owner(), who)).Token
		}
		l.Tokens["late"] = invite()
		m := l.join("late")
		<-m.Home.Stop()
		l.addRule("Ledger")
		m.catchUp()

		restore()
		if isRefusedFirst {
			Refused(t, m.replica().CatchUp(ctx), knowledge.AuthRequired)
			Equal(t, m.replica().Freshness(ctx).AsOf.IsZero(), true)
			Contains(t, m.replica().SetAside(ctx)[0].Problem(), "may have lost work on 4 entries")
		}
		m.joinWith(invite())
		m.catchUp()
		Contains(t, m.replica().SetAside(ctx)[0].Problem(), "It lost work on 1 entry")
		Equal(t, m.importSetAside(t, m.request()).Created, 1)
	}
}
