package hook

import (
	"strconv"
	"strings"
)

// What hooks may send, in bytes. High-priority rules and warnings go whatever has been spent.
const (
	// answerBudget keeps clear of the smallest cap among the clients: about 2,500 tokens, in Codex.
	answerBudget = 7300
	// turnBudget is for all that a turn is told. The start of a conversation is part of its first turn.
	turnBudget = 8000
	// Past that, each hook has folderShare for instructions that are placed on its files and are new, up to turnCeiling.
	folderShare = 3000
	turnCeiling = 24_000
	// conversationBudget lasts until a compaction.
	conversationBudget = 64_000
	// leastRoom is the least that is worth filling. With less, a text waits for the next turn.
	leastRoom = 1000
)

// A log has these in order, and as often as they happen.
const (
	promptLine = "prompt"
	spentLine  = "spent "
)

// allowance is how many bytes of text one answer may have: of any kind, and of new instructions that are placed on its files.
type allowance struct{ general, placed int }

func (l *conversationLog) spend(bytes int) { l.append(spentLine + strconv.Itoa(bytes)) }

func (l *conversationLog) allowance() allowance {
	var inTurn, inAll, prompts int
	for _, line := range l.marksOf(l.agent) {
		if number, isSpent := strings.CutPrefix(line, spentLine); isSpent {
			bytes, _ := strconv.Atoi(number) // a damaged line counts for nothing
			inTurn += bytes
			inAll += bytes
		} else if line == promptLine {
			if prompts++; prompts > 1 {
				inTurn = 0
			}
		}
	}
	usable := func(room int) int {
		if room = min(room, answerBudget, turnCeiling-inTurn, conversationBudget-inAll); room < leastRoom {
			return 0
		}
		return room
	}
	return allowance{general: usable(turnBudget - inTurn), placed: usable(max(turnBudget-inTurn, folderShare))}
}
