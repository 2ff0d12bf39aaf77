package hook

import (
	"slices"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

const (
	// budget keeps clear of the smallest cap among the clients: about 2,500 tokens, in Codex.
	budget       = 7300
	warningsRoom = 2000
	openingMark  = "opened"
)

func bodyMark(e knowledge.Entry) string  { return "b" + e.VersionID }
func titleMark(e knowledge.Entry) string { return "t" + e.VersionID }

func passageMark(text string) string { return "p" + knowledge.Digest(text) }

func warningMark(id string, w knowledge.Warning) string {
	return "w" + knowledge.Digest(id, w.Message, w.RefreshID)
}

// compose words what is new to the conversation, and marks it as told. isLoaded says what the assistant has read for itself.
func compose(gathered api.Gathered, opens bool, conversation *conversationLog, isLoaded func(api.Candidate) bool) string {
	var doubts []knowledge.Label
	gathered.Entries = slices.DeleteFunc(gathered.Entries, func(c api.Candidate) bool {
		isKnown := conversation.marks[bodyMark(c.Entry)] || isListedAlready(c, conversation, gathered.MatchingIntent)
		if !isKnown && isLoaded(c) {
			isKnown = true
			conversation.delivered = append(conversation.delivered, c.IDs()...)
		}
		label := c.Label()
		wasTold := func(w knowledge.Warning) bool { return conversation.marks[warningMark(c.ID, w)] }
		label.Warnings = slices.DeleteFunc(slices.Clone(c.Warnings), wasTold)
		if len(label.Warnings) > 0 && (isKnown || conversation.marks[titleMark(c.Entry)]) {
			doubts = append(doubts, label)
		}
		if isKnown {
			gathered.Count(c.Fields, -1)
		}
		return isKnown
	})
	doubts = delivery.FirstThatFit(doubts, warningsRoom)
	wasSent := func(passage string) bool { return conversation.marks[passageMark(passage)] }
	context := delivery.Fit(gathered, budget-delivery.Size(doubts), wasSent)
	if !opens && context.IsEmpty() && len(doubts) == 0 {
		return ""
	}
	conversation.add(openingMark)
	conversation.delivered = append(conversation.delivered, context.DeliveredIDs()...)
	for _, sent := range context.Sent {
		if sent.IsComplete {
			conversation.add(bodyMark(sent.Entry))
		} else {
			for _, passage := range sent.Passages {
				conversation.add(passageMark(passage))
			}
		}
		conversation.add(titleMark(sent.Entry))
		conversation.addWarnings(sent.Label())
	}
	for _, doubt := range doubts {
		conversation.addWarnings(doubt)
	}
	return delivery.Prose(context, doubts, opens)
}

// isListedAlready keeps a title from being repeated. The rest of a section still comes once there is room for it,
// and so does a rule, or an entry that a prompt asks about.
func isListedAlready(c api.Candidate, conversation *conversationLog, matchingIntent []string) bool {
	isWanted := c.Kind == knowledge.Rule || slices.Contains(matchingIntent, c.ID)
	deservesBody := c.Activation == knowledge.Auto && (c.Line > 0 || (len(c.Content) < budget/2 && isWanted))
	return conversation.marks[titleMark(c.Entry)] && !deservesBody
}

func (l *conversationLog) addWarnings(label knowledge.Label) {
	for _, warning := range label.Warnings {
		l.add(warningMark(label.ID, warning))
	}
}
