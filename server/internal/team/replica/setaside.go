package replica

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/store"
	"freshet/server/internal/store/service"
)

// SetAside is an export of what a team's server lost by going back to a backup, and has not had again or purged since.
type SetAside struct {
	File string `json:"file"`
	// Entries counts those that were lost, or that lost a version or a task. SectionTasks counts the open tasks on sections.
	Entries      int `json:"entries"`
	SectionTasks int `json:"section_tasks"`
	// Unpurged has the ids of the entries that the team had purged, and that the backup brought back.
	Unpurged []string `json:"unpurged,omitzero"`
	// isUncompared is set while there is no copy to show how much of it the server has.
	isUncompared bool
}

// Problem says what has happened.
func (s SetAside) Problem() string {
	text := "The team's server was restored from a backup."
	var lost []string
	if s.Entries > 0 {
		lost = append(lost, "work on "+knowledge.Count(s.Entries, "entry", "entries"))
	}
	if s.SectionTasks > 0 {
		lost = append(lost, knowledge.Count(s.SectionTasks, "task on a section", "tasks on sections"))
	}
	verb := "lost"
	if s.isUncompared {
		verb = "may have lost"
	}
	if len(lost) > 0 {
		text += fmt.Sprintf(" It %s %s, which this machine has set aside.", verb, strings.Join(lost, " and "))
	}
	if len(s.Unpurged) > 0 {
		text += fmt.Sprintf(" It has brought back what was purged: %s.", knowledge.Shorten(strings.Join(s.Unpurged, " "), 200))
	}
	return text
}

// Advice says how to deal with it.
func (s SetAside) Advice() string {
	if s.Entries+s.SectionTasks == 0 && len(s.Unpurged) > 0 {
		return "Have an admin purge that again, or to let it stay, delete " + s.File
	}
	return "To bring the work back, run `freshet import` with this file, or to give it up, delete it: " + s.File
}

// SetAside lists what this machine has set aside for the team. A file that cannot be read is listed with no counts.
func (r Replica) SetAside(ctx context.Context) (all []SetAside) {
	for _, file := range r.setAsideFiles() {
		held, _ := readExport(file)
		found := SetAside{File: file, Entries: len(held.Records), SectionTasks: len(held.SectionTasks)}
		db, _ := r.open(ctx)
		found.isUncompared = db == nil
		if db != nil {
			// With no copy to read, the file is still told of.
			_ = db.Read(ctx, r.joined.WorkspaceID, func(tx *store.Tx) error {
				lost, err := service.LostOf(tx, r.home.Now(), api.RecordList{Tombstones: held.Tombstones})
				found.Unpurged = lost.Unpurged
				return err
			})
		}
		all = append(all, found)
	}
	return all
}

func (r Replica) hasSetAside(entryID string) bool {
	return slices.ContainsFunc(r.setAsideFiles(), func(file string) bool {
		held, _ := readExport(file) // what cannot be read cannot be imported
		return slices.ContainsFunc(held.Records, func(record knowledge.Record) bool { return record.ID == entryID })
	})
}

func (r Replica) setAsideFiles() (files []string) {
	folder := r.home.SetAsideDir(r.joined.WorkspaceID)
	names, _ := os.ReadDir(folder) // there is no folder before the first restore
	for _, name := range names {
		if filepath.Ext(name.Name()) == ".jsonl" {
			files = append(files, filepath.Join(folder, name.Name()))
		}
	}
	return files
}

// setAsideFile is the same for a second try, and for another clone that had come as far.
func (r Replica) setAsideFile(at api.CopyPosition) string {
	return filepath.Join(r.home.SetAsideDir(r.joined.WorkspaceID), "restore-"+knowledge.Digest(at.Mark, fmt.Sprint(at.Cursor))+".jsonl")
}

// setAsideIfRestored is for a copy whose token is refused, which a backup from before the token does too.
// What the server lacks cannot be asked without a token, so all is set aside, and settled once the member has joined again.
func (r Replica) setAsideIfRestored(ctx context.Context) error {
	db, saved := r.open(ctx)
	if saved.Position.Cursor == 0 {
		return ctx.Err()
	}
	if hasLost, err := r.server.HasLost(ctx, saved.Position); !hasLost {
		return err
	}
	return r.change(ctx, db, saved.Position, func(tx *store.Tx, _ *state) error {
		held, err := service.Holdings(tx, r.home.Now())
		if err != nil {
			return err
		}
		return writeExport(r.setAsideFile(saved.Position), held)
	})
}

// startOver applies the first page of a feed that is no longer the copy's. What the copy had is on disk before the change commits.
func (r Replica) startOver(tx *store.Tx, from api.CopyPosition, page api.CopyPage) error {
	held, err := service.Holdings(tx, r.home.Now())
	if err != nil {
		return err
	}
	if err = apply(tx, page); err == nil {
		err = r.keepLost(tx, r.setAsideFile(from), held, page, true)
	}
	if err != nil {
		// Not as an internal error, which would have the last holder of those entries erased as damaged.
		return knowledge.Errorf(knowledge.Conflict, "the copy was kept, since its entries could not be set aside: %v", err)
	}
	return nil
}

// settle takes out of each file what the server has again, or has purged.
// It runs under the copy's lock, so that it never judges a new file by the copy from before the restore.
func (r Replica) settle(tx *store.Tx, page api.CopyPage) {
	if page.Next.IsBehind() && len(page.Tombstones) == 0 {
		return
	}
	for _, file := range r.setAsideFiles() {
		if held, err := readExport(file); err == nil {
			_ = r.keepLost(tx, file, held, page, false) // the next update tries again
		}
	}
}

// keepLost makes a file hold the part of some holdings that the copy lacks.
// Records of purges go along, to keep the same entries out of what other members import, but alone they need no file.
func (r Replica) keepLost(tx *store.Tx, file string, held api.RecordList, page api.CopyPage, isNew bool) error {
	lost, err := service.LostOf(tx, r.home.Now(), held)
	if err != nil {
		return err
	}
	// A later page may yet bring a purged entry back.
	mayBeUnpurged := len(lost.Unpurged) > 0 || (page.Next.IsBehind() && len(lost.Tombstones) > 0)
	switch {
	case len(lost.Records)+len(lost.SectionTasks) == 0 && !mayBeUnpurged:
		return os.RemoveAll(file)
	case !isNew && lineCount(lost.RecordList) == lineCount(held):
		return nil
	}
	return writeExport(file, lost.RecordList)
}

func writeExport(file string, list api.RecordList) error {
	var export bytes.Buffer
	if _, err := exchange.WriteJSONLines(context.Background(), onePage(list), &export); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return textfile.WriteOwn(file, export.Bytes(), textfile.Private)
}

func lineCount(list api.RecordList) int {
	return len(list.Records) + len(list.SectionTasks) + len(list.Tombstones)
}

// onePage is a workspace that can only be exported.
type onePage api.RecordList

func (p onePage) Do(context.Context, *api.Operation, any) (any, error) {
	return (*api.RecordList)(&p), nil
}

func readExport(file string) (held api.RecordList, _ error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return held, err
	}
	var batch exchange.Batch
	if err := batch.AddJSONLines(file, bytes.NewReader(data)); err != nil {
		return held, err
	}
	held.Tombstones, held.SectionTasks = batch.Tombstones, batch.SectionTasks
	for record, err := range batch.Records {
		if err != nil {
			return held, err
		}
		held.Records = append(held.Records, record)
	}
	return held, nil
}
