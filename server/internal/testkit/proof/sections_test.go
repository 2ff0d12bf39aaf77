package proof

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

// sectionMachine does each operation to a section in a file, and to the model. Claims and leases are an entry's, so it borrows those rules.
type sectionMachine struct {
	*machine
	repo  Folder
	model *entry
	// texts has each text that the section has had, which a checkout of another branch can bring back.
	texts []string
	text  string
	// flagged and claimed are the section's text at each task's flag and latest claim.
	flagged, claimed map[*task]string
	lastRepair       *repair
}

type repair struct {
	task          *task
	span          api.Span
	before, after string
}

var contested = knowledge.Origin{File: "/AGENTS.md", Heading: []string{"Contested"}, Occurrence: 1}.SectionID()

func fileWith(text string) string {
	return "## Above\n\nKept.\n\n## Contested\n\n" + text + "\n\n## Below\n\nKept too.\n"
}

func TestRandomOperationsOnASectionAgreeWithTheModel(t *testing.T) {
	repo := NewRepo(t)
	outcomes := []string{
		"flag repaired elsewhere", "claim claimed", "applied ", "applied conflict", "repair ", "repair conflict", "repair claimed",
		"undo ", "undo conflict",
	}
	checkRuns(t, repo, outcomes, func(t *rapid.T, base *machine) {
		m := &sectionMachine{machine: base, repo: repo, model: &entry{}, flagged: map[*task]string{}, claimed: map[*task]string{}}
		m.entries = []*entry{m.model}
		same(t, os.RemoveAll(m.person.Pipeline.Library().Journal().Dir), nil)
		m.editByHand(t)
		t.Repeat(map[string]func(*rapid.T){
			"edit by hand": m.editByHand, "switch branch": m.switchBranch, "flag": m.flag, "claim": m.claim, "resolve": m.resolve,
			"repair": m.repair, "undo": m.undo, "wait": m.wait, "check": m.check, "": m.agree,
		})
	})
}

func (m *sectionMachine) newLine() string { return fmt.Sprintf("Line %d.", len(m.texts)) }

func (m *sectionMachine) editByHand(*rapid.T) {
	m.text = m.newLine()
	m.texts = append(m.texts, m.text)
	m.repo.Write("AGENTS.md", fileWith(m.text))
}

func (m *sectionMachine) switchBranch(t *rapid.T) {
	m.text = anyOf(t, m.texts)
	m.repo.Write("AGENTS.md", fileWith(m.text))
}

// repairedElsewhere lists the applied tasks that found the section as it is now.
func (m *sectionMachine) repairedElsewhere() (ids []string) {
	for _, task := range m.model.tasks {
		if task.status == knowledge.Applied && (m.flagged[task] == m.text || m.claimed[task] == m.text) {
			ids = append(ids, task.id)
		}
	}
	return ids
}

func (m *sectionMachine) flag(t *rapid.T) {
	flagged := Must(m.assistant.Flag(m.ctx, api.FlagParams{SubjectID: contested, Reason: "It is stale"}))
	switch open, repaired := m.model.openTask(), m.repairedElsewhere(); {
	case open != nil:
		same(t, []any{flagged.ID, flagged.AlreadyPending}, []any{open.id, true})
	case len(repaired) > 0:
		m.seen["flag repaired elsewhere"]++
		same(t, slices.Contains(repaired, flagged.ID), true)
	default:
		opened := &task{id: flagged.ID, status: knowledge.Pending}
		m.model.tasks = append(m.model.tasks, opened)
		m.flagged[opened] = m.text
	}
}

func (m *sectionMachine) claim(t *rapid.T) {
	_, task, token := m.anyTask(t)
	brief, err := api.ClaimRefresh.Call(m.ctx, m.assistant, api.ClaimParams{RefreshID: task.id, ClaimToken: token})
	renews := task.isHeldWith(token)
	m.expect(t, "claim", err, m.model.claim(task, token, brief.ClaimToken, m.clock.Now()))
	if err == nil && !renews {
		m.claimed[task] = m.text
	}
}

func (m *sectionMachine) resolve(t *rapid.T) {
	_, task, token := m.anyTask(t)
	status := anyOf(t, []knowledge.Status{knowledge.Pending, knowledge.Rejected, knowledge.Applied})
	_, err := api.ResolveRefresh.Call(m.ctx, m.assistant, api.ResolveParams{RefreshID: task.id, Status: status, ClaimToken: token})
	isHeld := task.isHeldWith(token)
	isUnrepaired := m.flagged[task] == m.text || (isHeld && m.claimed[task] == m.text)
	isRepair := status == knowledge.Applied && task.permit(token) == ""
	if isRepair && isUnrepaired {
		m.expect(t, string(status), err, knowledge.Conflict)
		return
	}
	m.expect(t, string(status), err, task.resolve(status, token))
	if isRepair && !isHeld {
		delete(m.claimed, task)
	}
}

func (m *sectionMachine) repair(t *rapid.T) {
	_, task, token := m.anyTask(t)
	written, err := api.UpdateEntry.Call(m.ctx, m.assistant, api.UpdateParams{
		ID:           contested,
		Patch:        knowledge.Patch{ContentEdit: &knowledge.ContentEdit{Op: knowledge.Append, Text: m.newLine()}},
		Precondition: api.Precondition{RefreshID: task.id, ClaimToken: token},
	})
	refusal := task.permit(token)
	if refusal == "" && task.isHeldWith(token) && m.claimed[task] != m.text {
		refusal = knowledge.Conflict
	}
	m.expect(t, "repair", err, refusal)
	if refusal != "" {
		return
	}
	span := api.Span{ID: contested, Before: written.Version - 1, After: written.Version}
	m.lastRepair = &repair{task: task, span: span, before: m.text, after: m.text + "\n" + m.newLine()}
	m.claimed[task], m.text = m.text, m.lastRepair.after
	m.texts = append(m.texts, m.text)
	task.resolve(knowledge.Applied, token)
}

func (m *sectionMachine) undo(t *rapid.T) {
	last := m.lastRepair
	if last == nil {
		t.Skip()
	}
	_, err := api.UndoChanges.Call(m.ctx, m.person, api.Spans{Spans: []api.Span{last.span}})
	if m.text != last.after {
		m.expect(t, "undo", err, knowledge.Conflict)
		return
	}
	m.expect(t, "undo", err, "")
	m.text, m.lastRepair = last.before, nil
	last.task.status = knowledge.Superseded
	if m.model.openTask() == nil {
		last.task.status = knowledge.Pending
	}
}

func (m *sectionMachine) agree(t *rapid.T) {
	same(t, m.repo.Read("AGENTS.md"), fileWith(m.text))
	for _, task := range m.model.tasks {
		same(t, Must(api.GetRefresh.Call(m.ctx, m.person, api.GetRefreshParams{RefreshID: task.id})).Status, task.status)
	}
	section := Must(api.GetEntry.Call(m.ctx, m.person, api.GetEntryParams{ID: contested}))
	same(t, section.OpenTaskID(), cmp.Or(m.model.openTask(), &task{}).id)
	isWarned := slices.ContainsFunc(section.Warnings, func(w knowledge.Warning) bool { return w.AppliedRefreshID != "" })
	same(t, isWarned, len(m.repairedElsewhere()) > 0)
}
