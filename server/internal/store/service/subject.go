package service

import (
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// taskAndSubject returns a task with its entry, or with as much of its section as the task holds.
func (u *unit) taskAndSubject(refreshID string) (knowledge.Task, knowledge.Entry, error) {
	task, err := u.task(refreshID)
	switch {
	case err != nil:
		return task, knowledge.Entry{}, err
	case task.IsOnSection():
		return task, task.Section.Entry(), nil
	}
	entry, err := u.entry(task.SubjectID, "")
	return task, entry, err
}

// subject finds what a flag names. A caller with no checkout can name only a section that has an open task already.
func (u *unit) subject(p api.FlagParams) (knowledge.Entry, error) {
	if p.SubjectID == "" && p.Section != nil {
		return p.Section.Entry(), nil
	}
	if p.SubjectID == "" {
		return u.subjectInFile(p)
	}
	task, isOpen, err := u.tx.OpenTaskOf(p.SubjectID, u.now)
	switch {
	case err != nil:
		return knowledge.Entry{}, err
	case isOpen && task.IsOnSection():
		return task.Section.Entry(), nil
	}
	return u.entry(p.SubjectID, p.SubjectType)
}

func (u *unit) subjectInFile(p api.FlagParams) (knowledge.Entry, error) {
	known, err := u.tx.EntriesFrom(p.File)
	if err != nil {
		return knowledge.Entry{}, err
	}
	known = slices.DeleteFunc(known, func(e knowledge.Entry) bool { return e.Archived })
	tasks, err := u.tx.TasksInFiles([]knowledge.Path{p.File}, u.now)
	if err != nil {
		return knowledge.Entry{}, err
	}
	for _, task := range tasks {
		if task.IsOnSection() && task.Status.IsOpen() {
			// The flag joins the section's task, rather than opening another on a copy of it.
			known = slices.DeleteFunc(known, func(e knowledge.Entry) bool { return e.Origin.SectionID() == task.SubjectID })
			known = append(known, task.Section.Entry())
		}
	}
	switch {
	case len(known) == 0:
		return knowledge.Entry{}, knowledge.Errorf(knowledge.NotFound,
			"Nothing from %s is known here, and only a checkout can flag a section first. Tell the user what is stale there.", p.File)
	case p.Line > 0 && p.Heading == "":
		return knowledge.Entry{}, knowledge.Errorf(knowledge.InvalidArgs,
			"Only a checkout knows what is on a line. Give the heading instead.")
	}
	return knowledge.UnderHeading(known, p.Heading)
}
