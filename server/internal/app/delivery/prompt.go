package delivery

import "freshet/server/internal/knowledge"

const (
	repairOpening = "Repair this repository's stale knowledge with the Freshet tools. "
	flagStep      = "First call freshet_check with flag: true, which opens a task for each text with a sure finding. "
	queueStep     = "Call pathrule_list_pending_refreshes. Finish each task before you take the next, oldest first, and try none twice:"

	taskSteps = `

1. Call pathrule_get_refresh_brief to claim the task. If somebody else holds it, leave it.
2. Read the code that the text describes with your own tools, and follow the brief's ai_instructions.
3. If it is stale, fix it with the update or delete tool for its kind, passing refresh_id and claim_token.
   If it is still true, reject the task with pathrule_resolve_refresh. If your checkout lacks the change, release the task.

`
	lastCheckStep = "Then call freshet_check again. A finding gets no task if it is in a personal file, or its cause is not merged yet. " +
		"Mend such a one with your own tools if it is in a file, or in the source of a generated file. Leave it if it is in an entry.\n\n"
	repairClosing = "Put no source code in a note, and commit nothing. " +
		"When you have finished, tell me what you changed, what you rejected and what is left."
)

// QueuePrompt asks an assistant that has no checkout, and so no findings, to work the waiting tasks.
const QueuePrompt = repairOpening + queueStep + taskSteps + repairClosing

// RepairPrompt asks an assistant to work one task, or with no id the sure findings and the whole queue.
// It holds only the id: a task's own words are for the brief, where they are marked as claims.
func RepairPrompt(refreshID string) (string, error) {
	if refreshID == "" {
		return repairOpening + flagStep + queueStep + taskSteps + lastCheckStep + repairClosing, nil
	}
	if !knowledge.IsID(refreshID) {
		return "", knowledge.Errorf(knowledge.InvalidArgs,
			"%s is not a task's id. List the refresh tasks to find it.", knowledge.Quote(refreshID))
	}
	return "Repair Freshet refresh task " + refreshID + " with the Freshet tools:" + taskSteps + repairClosing, nil
}
