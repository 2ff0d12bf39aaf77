package service

import (
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

const maxEarlierVerdicts = 5

func (u *unit) claimRefresh(p api.ClaimParams) (api.Brief, error) {
	task, entry, err := u.taskAndSubject(p.RefreshID)
	if err != nil {
		return api.Brief{}, err
	}
	if p.Seen == nil && task.IsOnSection() {
		return api.Brief{}, needCheckout(&task, "claim")
	}
	by := knowledge.Claimant{Actor: u.actor, Token: p.ClaimToken, Force: p.Force}
	if err := task.TakeClaim(by, p.ClaimedBy, entry.Version, u.now); err != nil {
		return api.Brief{}, err
	}
	// A renewal keeps the text that the holder started from.
	if task.Token != p.ClaimToken {
		task.NoteClaimed(p.Seen.Now())
	}
	task.NoteName(p.Seen.Now())
	if err := u.saveTask(task); err != nil {
		return api.Brief{}, err
	}
	brief := api.Brief{
		Refresh:        task.View(entry),
		ClaimToken:     task.Token,
		Subject:        api.Subject{Type: entry.Kind, Entry: entry, Body: entry.Content},
		AIInstructions: knowledge.EntryInstructions(task, entry),
	}
	brief.Subject.Content = ""
	if brief.EarlierVerdicts, err = u.earlierVerdicts(entry.ID); err != nil {
		return brief, err
	}
	brief.References, err = u.addTaskWarnings(&brief.Subject.Entry)
	return brief, err
}

func (u *unit) earlierVerdicts(subjectID string) ([]api.EarlierVerdict, error) {
	tasks, err := u.tx.TasksOf(subjectID, u.now)
	verdicts := []api.EarlierVerdict{}
	for _, task := range slices.Backward(tasks) {
		if (task.Status == knowledge.Applied || task.Status == knowledge.Rejected) && len(verdicts) < maxEarlierVerdicts {
			earlier := api.EarlierVerdict{RefreshID: task.ID, Status: task.Status, Reason: task.Reason, Verdict: task.Verdict}
			verdicts = append(verdicts, earlier)
		}
	}
	return verdicts, err
}
