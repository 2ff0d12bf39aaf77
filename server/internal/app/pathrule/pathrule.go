// Package pathrule reads the local store of Pathrule, another product, as an export.
package pathrule

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"freshet/server/internal/files/exchange"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/store"
	"freshet/server/internal/text/lazy"
)

// Find returns the Pathrule store whose folder is the longest match for dir, and that folder.
func Find(ctx context.Context, dir string) (file, root string, err error) {
	userHome, _ := os.UserHomeDir() // without one, only PATHRULE_HOME can be meant
	home := cmp.Or(os.Getenv("PATHRULE_HOME"), filepath.Join(userHome, ".pathrule"))
	folders, _ := os.ReadDir(home) // reported below, as finding nothing
	var unreadable error
	for _, folder := range folders {
		has := func(name string) bool {
			return checkout.FileStamp(filepath.Join(home, folder.Name(), name)) != checkout.NoFile
		}
		if !has("pathrule.db") || has(".mirror") || has(".set-aside.json") {
			continue
		}
		candidate := filepath.Join(home, folder.Name(), "pathrule.db")
		roots, err := store.PathruleRoots(ctx, candidate)
		unreadable = cmp.Or(unreadable, err)
		for _, served := range roots {
			if !filepath.IsAbs(served) {
				continue
			}
			served, _ = checkout.RealDir(served) // a folder that is gone matches nothing
			if below, err := filepath.Rel(served, dir); err == nil && filepath.IsLocal(below) && len(served) > len(root) {
				file, root = candidate, served
			}
		}
	}
	if file == "" {
		return "", "", cmp.Or(unreadable, knowledge.Errorf(knowledge.NotFound,
			"No Pathrule store in %s serves %s. Run this in the folder that Pathrule knows, or set PATHRULE_HOME.", home, dir))
	}
	return file, root, nil
}

// Read reads a Pathrule store as an export. Its paths are put under scope. An entry that breaks
// one of Freshet's limits is reported, and the rest still come: the person cannot mend that file by hand.
func Read(ctx context.Context, file string, scope knowledge.Path, now time.Time) (exchange.Export, []instructions.Problem, error) {
	var export exchange.Export
	var problems []instructions.Problem
	entries, tasks, err := store.ReadPathrule(ctx, file)
	slices.SortStableFunc(tasks, func(a, b store.PathruleTask) int { return strings.Compare(a.CreatedAt, b.CreatedAt) })
	tasksOf := map[string][]store.PathruleTask{}
	for _, task := range tasks {
		tasksOf[task.SubjectType+task.SubjectID] = append(tasksOf[task.SubjectType+task.SubjectID], task)
	}
	for _, entry := range entries {
		record := pathruleRecord(entry, scope, now)
		record.Refreshes = pathruleTasks(record.Entry, tasksOf[string(entry.Kind)+entry.ID], now)
		if err := record.Clean(); err != nil {
			problems = append(problems, instructions.NewProblem(fmt.Sprintf("%s %s", entry.Kind, knowledge.Quote(record.Title)), err))
		} else {
			export.Records = append(export.Records, record)
		}
	}
	return export, problems, err
}

var pathruleAuthor = knowledge.Author{Person: "Pathrule import"}

func pathruleRecord(e store.PathruleEntry, scope knowledge.Path, now time.Time) knowledge.Record {
	fields := knowledge.Fields{
		Kind: e.Kind, Title: knowledge.TitleFrom(e.Title), Content: cmp.Or(e.Content, e.Description, e.Title),
		NodePath:    scope,
		Description: knowledge.Shorten(e.Description, knowledge.MaxDescriptionChars),
	}
	if knowledge.CheckEnum("priority", knowledge.Priority(e.Priority)) == nil {
		fields.Priority = knowledge.Priority(e.Priority)
	}
	// An entry on several nodes is placed at the shallowest, and related to the others.
	for i, path := range e.Paths {
		// It is not joined, which would hide a path that climbs out of the workspace.
		place := scope + knowledge.FromRoot(path)
		if i == 0 {
			fields.NodePath = place
		} else {
			fields.RelatedPaths = append(fields.RelatedPaths, place)
		}
	}
	// The id follows from Pathrule's, so that importing again finds the same entry.
	id := knowledge.Digest("pathrule", string(e.Kind), e.ID)[:12]
	entry := knowledge.Entry{ID: id, Fields: fields, Archived: e.Status == "archived"}
	version := knowledge.Version{
		EntryID: entry.ID, Number: 1, VersionID: knowledge.NewToken(), Action: knowledge.Create, Fields: fields,
		Author: pathruleAuthor, CreatedAt: parseTime(cmp.Or(e.UpdatedAt, e.CreatedAt), now),
	}
	record := knowledge.Record{Entry: entry, Versions: []knowledge.Version{version}}
	if entry.Archived {
		version.Number, version.VersionID, version.Action, version.Archived = 2, knowledge.NewToken(), knowledge.Delete, true
		record.Versions = append(record.Versions, version)
	}
	return record
}

func parseTime(text string, fallback time.Time) time.Time {
	for _, layout := range []string{time.RFC3339, time.DateTime} {
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed.UTC()
		}
	}
	return fallback.UTC()
}

var anyFence = lazy.Regexp("(?s)(```|~~~).*?(```|~~~|$)")

// withoutCode makes a reason or a note fit for a task, which stores no source code.
func withoutCode(text string) string {
	return knowledge.WithoutCodeBlocks(anyFence().ReplaceAllString(text, knowledge.CodeLeftOut))
}

// pathruleTasks merges an entry's open tasks into one, since here it can have no more.
func pathruleTasks(entry knowledge.Entry, tasks []store.PathruleTask, now time.Time) (converted []knowledge.Task) {
	open := -1
	for _, t := range tasks {
		report := knowledge.Report{
			Kind: knowledge.Drift, Reason: cmp.Or(withoutCode(t.Reason), "No reason was given."),
			Author: pathruleAuthor, Version: 1, CreatedAt: parseTime(t.CreatedAt, now),
		}
		if slices.Contains(report.Kind.Values(), t.Kind) {
			report.Kind = knowledge.TaskKind(t.Kind)
		}
		task, status := knowledge.NewTask(entry.ID, report), knowledge.Status(t.Status)
		verdict := knowledge.Verdict{Note: withoutCode(t.Note), ClosedBy: pathruleAuthor.Person, ClosedAt: report.CreatedAt}
		switch {
		case status == knowledge.Applied || status == knowledge.Rejected:
			task.Close(status, verdict)
		case !status.IsOpen():
			task.Close(knowledge.Superseded, verdict)
		case entry.Archived:
			verdict.ClosedByVersion = 2
			task.Close(knowledge.Superseded, verdict)
		case open >= 0:
			converted[open].AddReport(report)
			continue
		default:
			open = len(converted)
		}
		converted = append(converted, task)
	}
	return converted
}
