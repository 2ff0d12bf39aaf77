package delivery

import "freshet/server/internal/knowledge"

const repairSteps = `
1. Call pathrule_get_refresh_brief to claim the task. If somebody else holds it, leave it.
2. Read the code that the text describes with your own tools, and follow the brief's ai_instructions.
3. If it is stale, fix it with the update or delete tool for its kind, passing refresh_id and claim_token.
   If it is still true, reject the task with pathrule_resolve_refresh. If your checkout lacks the change, release the task.

Put no source code in a note. When you have finished, tell me what you changed and what you rejected.`

// RepairPrompt asks an assistant to work one task, or with no id the whole queue.
// It holds only the id: a task's own words are for the brief, where they are marked as claims.
func RepairPrompt(refreshID string) (string, error) {
	if refreshID == "" {
		return "Repair this repository's stale knowledge with the Freshet tools. Call pathrule_list_pending_refreshes, " +
			"then finish each task before you take the next, oldest first, and try none twice:\n" + repairSteps, nil
	}
	if !knowledge.IsID(refreshID) {
		return "", knowledge.Errorf(knowledge.InvalidArgs,
			"%s is not a task's id. List the refresh tasks to find it.", knowledge.Quote(refreshID))
	}
	return "Repair Freshet refresh task " + refreshID + " with the Freshet tools:\n" + repairSteps, nil
}
