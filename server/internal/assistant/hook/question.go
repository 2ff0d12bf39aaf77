package hook

import (
	"fmt"
	"strings"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/review"
	"freshet/server/internal/knowledge"
)

const (
	maxItemLength = 500
	// mostCited is how many verified statements one turn is asked about. The others wait for an audit.
	mostCited = 5
	// wordingRoom is for the headings and the request.
	wordingRoom = 1200

	staleHeading  = "Your edits caused these findings:"
	reviewHeading = "These passages speak of what you changed, and may no longer be true:"
	citedHeading  = "You changed the code that these statements were verified against:"
	citedRequest  = `Answer for them all in one call of freshet_verify, with verdicts: {"id", "verdict": "true"} ` +
		`for each that still holds. ` +
		`Mend one that no longer does, and pass cites to the update tool or verify it afterwards. ` +
		`If you may not edit it, give "false" and a reason.`
	request = "For each one: mend it if your change made it wrong; flag it with pathrule_request_refresh if you cannot " +
		"tell what it should say, or may not edit it; or ignore it if it is still true."
	closing = "Do not look for others. You will not be asked about these again."
)

// questionList lists the items that are new to a conversation, as far as they fit.
type questionList struct {
	conversation *conversationLog
	room         int
	leftOut      int
	// cited counts the verified statements in the list.
	cited int
}

// question words what the conversation has not been asked about, and marks it as asked. It is empty if there is nothing.
func question(checked string, findings []drift.Finding, reviews []review.Item, conversation *conversationLog) string {
	q := questionList{conversation: conversation, room: answerBudget - wordingRoom}
	var stale, cited, doubtful string
	for _, f := range findings {
		place := review.Item{File: f.File, EntryID: f.EntryID, EntryTitle: f.EntryTitle, Line: f.Line}.Place()
		// A finding's id would change when the edit is committed.
		stale += q.item(knowledge.Digest(f.File, f.EntryID, f.Ref, f.LineText), place+": "+f.Message)
	}
	for _, item := range reviews {
		excerpt := knowledge.Shorten(strings.TrimSpace(item.Excerpt), maxItemLength/2)
		text := fmt.Sprintf("%s: %q %s", item.Place(), excerpt, item.Message)
		if item.Cause == review.Citation {
			cited += q.citedItem(knowledge.Digest(item.StatementID, item.Basis), item.StatementID+" at "+text)
			continue
		}
		doubtful += q.item(knowledge.Digest(item.File, item.EntryID, item.Excerpt), text)
	}
	if stale+cited+doubtful == "" {
		return ""
	}
	parts := []string{"Freshet checked " + checked + " against your edits."}
	if stale != "" {
		parts = append(parts, staleHeading+stale)
	}
	if doubtful != "" {
		parts = append(parts, reviewHeading+doubtful)
	}
	// A verified statement that is ignored stays in question, so it has a request of its own.
	if stale+doubtful != "" {
		parts = append(parts, request)
	}
	if cited != "" {
		parts = append(parts, citedHeading+cited, citedRequest)
	}
	if q.leftOut > 0 {
		parts = append(parts, fmt.Sprintf("%d more are left out here. freshet_check lists them, given since.", q.leftOut))
	}
	return strings.Join(append(parts, closing), "\n\n")
}

// citedItem is item, for the first few.
func (q *questionList) citedItem(key, text string) string {
	line := q.item(key, text)
	if line == "" {
		return ""
	}
	if q.cited == mostCited {
		q.room += len(line)
		q.leftOut++
		return ""
	}
	q.cited++
	return line
}

// item returns a line of a list, or "". Being asked is a fact about the session, so that a compaction does not repeat it.
func (q *questionList) item(key, text string) string {
	fact := "asked" + key
	if q.conversation.facts[fact] != "" {
		return ""
	}
	q.conversation.note(fact, "yes")
	line := "\n- " + knowledge.Shorten(text, maxItemLength)
	if len(line) > q.room {
		q.leftOut++
		return ""
	}
	q.room -= len(line)
	return line
}
