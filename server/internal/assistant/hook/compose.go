package hook

import (
	"slices"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

const (
	warningsRoom = 2000
	filesRoom    = 400
	// wrappingRoom is for what a context has beside its texts.
	wrappingRoom = 600
	openingMark  = "opened"
)

func bodyMark(e knowledge.Entry) string  { return "b" + e.VersionID }
func titleMark(e knowledge.Entry) string { return "t" + e.VersionID }

// A text is weighed once it has had its chance of a place in an answer, and a path once texts have been chosen for it.
func weighedMark(e knowledge.Entry) string       { return "o" + e.VersionID }
func weighedPathMark(path knowledge.Path) string { return "q" + knowledge.Digest(string(path)) }

func passageMark(text string) string { return "p" + knowledge.Digest(text) }
func fileMark(file string) string    { return "f" + knowledge.Digest(file) }

func warningMark(id string, w knowledge.Warning) string {
	return "w" + knowledge.Digest(id, w.Message, w.RefreshID)
}

// composer chooses what one event tells a conversation.
type composer struct {
	*conversationLog
	// isLoaded says what the assistant has read for itself.
	isLoaded func(api.Candidate) bool
	isPrompt bool
	gathered api.Gathered
	// first has the ids of the texts that go ahead of the ranking.
	first []string
}

// compose words what is new to the conversation, as far as its allowance goes, and marks that as told.
func (c composer) compose(opens bool) string {
	doubts := c.newWarnings()
	unknown := slices.DeleteFunc(slices.Clone(c.gathered.Entries), c.isKnown)
	weighed, room := c.toWeigh(unknown)
	offer := c.gathered
	offer.Entries = weighed
	room = min(room, answerBudget-delivery.Size(doubts))
	c.first = c.nearest(weighed, room)
	telling := delivery.Telling{Context: delivery.Fit(offer, room, c), Opens: opens}
	for _, sent := range telling.Sent {
		c.noteSent(sent)
	}
	telling.Doubts = slices.DeleteFunc(doubts, func(doubt knowledge.Label) bool { return !c.noteWarnings(doubt) })
	telling.Files, telling.Unlisted = c.leftOut(unknown), c.unlisted(telling.Context, weighed)
	for _, candidate := range weighed {
		c.add(weighedMark(candidate.Entry))
	}
	if room > 0 {
		for _, path := range c.gathered.Paths {
			c.add(weighedPathMark(path))
		}
	}
	c.delivered = append(c.delivered, telling.DeliveredIDs()...)
	text := telling.Prose()
	if text != "" {
		c.add(openingMark)
		c.spend(len(text))
	}
	return text
}

// newWarnings lists as many as one answer has room for. The others come with the next.
func (c composer) newWarnings() (doubts []knowledge.Label) {
	for _, candidate := range c.gathered.Entries {
		label := candidate.Label()
		wasTold := func(w knowledge.Warning) bool { return c.marks[warningMark(candidate.ID, w)] }
		if label.Warnings = slices.DeleteFunc(slices.Clone(candidate.Warnings), wasTold); len(label.Warnings) > 0 {
			label.Description = ""
			doubts = append(doubts, label)
		}
	}
	return delivery.FirstThatFit(doubts, warningsRoom)
}

// isKnown reports whether the assistant has all that it is to get of a text.
func (c composer) isKnown(candidate api.Candidate) bool {
	if c.marks[bodyMark(candidate.Entry)] || (c.marks[titleMark(candidate.Entry)] && !c.deservesBody(candidate)) {
		return true
	}
	if c.isLoaded(candidate) {
		c.delivered = append(c.delivered, candidate.IDs()...)
		return true
	}
	return false
}

// deservesBody reports whether a text may follow its title: that of a section or a rule, or one that a prompt asks about.
func (c composer) deservesBody(candidate api.Candidate) bool {
	fits := len(candidate.Content) < answerBudget/2 || (isHigh(candidate) && delivery.Size(candidate) < answerBudget-wrappingRoom)
	isCut := candidate.Line > 0 && !isHigh(candidate)
	return candidate.Activation == knowledge.Auto && (isCut || (fits && c.isWanted(candidate)))
}

// isWanted is true of an entry that no file holds for the assistant to look up, if it is a rule or a prompt asks about it.
func (c composer) isWanted(candidate api.Candidate) bool {
	isStoredRule := candidate.Kind == knowledge.Rule && !candidate.IsSection()
	return isHigh(candidate) || isStoredRule || slices.Contains(c.gathered.MatchingIntent, candidate.ID)
}

func isHigh(candidate api.Candidate) bool { return candidate.Tier() == knowledge.HighRuleTier }

func isPlaced(candidate api.Candidate) bool {
	return candidate.Activation == knowledge.Auto && !isAlwaysOn(candidate.Fields)
}

// toWeigh returns the texts that may have a place in the answer, and the room that there is for them.
func (c composer) toWeigh(unknown []api.Candidate) (weighed []api.Candidate, room int) {
	allowed := c.allowance()
	isNewPath := func(path knowledge.Path) bool { return !c.marks[weighedPathMark(path)] }
	isNewWork := c.isPrompt || slices.ContainsFunc(c.gathered.Paths, isNewPath)
	highBytes := 0
	for _, candidate := range unknown {
		isNew := !c.marks[weighedMark(candidate.Entry)]
		switch {
		case isHigh(candidate):
			highBytes += delivery.Size(candidate)
		case isNew && isPlaced(candidate) && allowed.placed > 0:
			room = allowed.placed
		case (isNew || isNewWork) && allowed.general > 0:
			room = max(room, allowed.general)
		default:
			continue
		}
		weighed = append(weighed, candidate)
	}
	if highBytes > 0 {
		room += highBytes + delivery.Size(c.gathered.Paths) + wrappingRoom
	}
	return weighed, room
}

// nearest returns the ids of the new texts that are placed nearest to the files, such as their folder's own AGENTS.md, if all of them fit.
func (c composer) nearest(weighed []api.Candidate, room int) (ids []string) {
	var best float64
	var bytes int
	for _, candidate := range weighed {
		reach, _ := candidate.ReachTo(c.gathered.Paths)
		if c.marks[weighedMark(candidate.Entry)] || !isPlaced(candidate) || reach.Nearness() < best {
			continue
		}
		if reach.Nearness() > best {
			best, bytes, ids = reach.Nearness(), 0, nil
		}
		bytes += len(candidate.Content)
		ids = append(ids, candidate.ID)
	}
	if bytes > room {
		return nil
	}
	return ids
}

// ComesFirst implements delivery.Earlier.
func (c composer) ComesFirst(candidate api.Candidate) bool {
	return slices.Contains(c.first, candidate.ID)
}

// WasSent implements delivery.Earlier.
func (c composer) WasSent(passage string) bool { return c.marks[passageMark(passage)] }

// IsLeftOver implements delivery.Earlier.
func (c composer) IsLeftOver(candidate api.Candidate) bool {
	return c.marks[weighedMark(candidate.Entry)] && !c.isWanted(candidate)
}

func (c composer) noteSent(sent delivery.Sent) {
	if sent.IsComplete {
		c.add(bodyMark(sent.Entry))
	} else {
		for _, passage := range sent.Passages {
			c.add(passageMark(passage))
		}
	}
	c.add(titleMark(sent.Entry))
	c.noteWarnings(sent.Label())
}

// noteWarnings marks a text's warnings as told, and reports whether any was new.
func (c composer) noteWarnings(label knowledge.Label) (isNew bool) {
	for _, warning := range label.Warnings {
		isNew = isNew || !c.marks[warningMark(label.ID, warning)]
		c.add(warningMark(label.ID, warning))
	}
	return isNew
}

// leftOut names, once, each file that has sections which did not fit. The assistant can read it for itself.
func (c composer) leftOut(unknown []api.Candidate) (files []string) {
	for _, candidate := range unknown {
		if !candidate.IsSection() || candidate.Activation != knowledge.Auto || c.marks[bodyMark(candidate.Entry)] {
			continue
		}
		if file := candidate.Origin.File.Rel(); !c.marks[fileMark(file)] && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	files = delivery.FirstThatFit(files, filesRoom)
	for _, file := range files {
		c.add(fileMark(file))
	}
	return files
}

// unlisted counts the stored entries that an answer has no room to name.
func (c composer) unlisted(sent delivery.Context, weighed []api.Candidate) int {
	if sent.IsEmpty() {
		return 0
	}
	count := c.gathered.Counts.Total() - len(c.gathered.Entries) // these were not even loaded
	for _, candidate := range weighed {
		if !candidate.IsSection() && !c.marks[titleMark(candidate.Entry)] {
			count++
		}
	}
	return count
}
