package hook

import (
	"slices"

	"freshet/server/internal/api"
	"freshet/server/internal/delivery"
	"freshet/server/internal/knowledge"
)

const (
	// budget keeps clear of the smallest cap among the clients: about 2,500 tokens, in Codex.
	budget       = 7300
	warningsRoom = 2000
	openingMark  = "opened"
)

func bodyMark(e knowledge.Entry) string  { return "b" + e.VersionID }
func titleMark(e knowledge.Entry) string { return "t" + e.VersionID }

func warningMark(id string, w knowledge.Warning) string {
	return "w" + knowledge.Digest(id, w.Message, w.RefreshID)
}

// compose words what is new to the conversation, and marks it as told. isLoaded says what the assistant has read for itself.
func compose(gathered api.Gathered, opens bool, told *memory, isLoaded func(api.Candidate) bool) string {
	var doubts []knowledge.Label
	gathered.Entries = slices.DeleteFunc(gathered.Entries, func(c api.Candidate) bool {
		if !told.marks[bodyMark(c.Entry)] && !isListedAlready(c, told, gathered.MatchingIntent) && !isLoaded(c) {
			return false
		}
		label := c.Label()
		label.Warnings = slices.DeleteFunc(label.Warnings, func(w knowledge.Warning) bool { return told.marks[warningMark(c.ID, w)] })
		if len(label.Warnings) > 0 {
			doubts = append(doubts, label)
		}
		gathered.Count(c.Fields, -1)
		return true
	})
	doubts = delivery.FirstThatFit(doubts, warningsRoom)
	context := delivery.Fit(gathered, budget-delivery.Size(doubts))
	if !opens && context.IsEmpty() && len(doubts) == 0 {
		return ""
	}
	told.add(openingMark)
	for _, c := range gathered.Entries {
		isWhole := context.HasWhole(c.ID)
		if isWhole {
			told.add(bodyMark(c.Entry))
		}
		if isWhole || slices.ContainsFunc(context.More, func(sent delivery.Listed) bool { return sent.ID == c.ID }) {
			told.add(titleMark(c.Entry))
			told.addWarnings(c.Label())
		}
	}
	for _, doubt := range doubts {
		told.addWarnings(doubt)
	}
	return delivery.Prose(context, doubts, opens)
}

// isListedAlready keeps a title from being repeated. A rule, or what a prompt asks about, still comes whole once there is room for it.
func isListedAlready(c api.Candidate, told *memory, matchingIntent []string) bool {
	isWanted := c.Kind == knowledge.Rule || slices.Contains(matchingIntent, c.ID)
	deservesBody := c.Activation == knowledge.Auto && len(c.Content) < budget/2 && isWanted
	return told.marks[titleMark(c.Entry)] && !deservesBody
}

func (m *memory) addWarnings(label knowledge.Label) {
	for _, warning := range label.Warnings {
		m.add(warningMark(label.ID, warning))
	}
}
