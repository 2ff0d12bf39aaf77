package hook

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

// A conversation that is resumed later than this is told everything again.
const keptFor = 14 * 24 * time.Hour

// These stand in a log where a subagent's name would.
const (
	mainAgent = "main"
	// ofSession marks what holds for a conversation and all its subagents, even after a compaction.
	ofSession = "session"
)

// conversationLog is what one conversation has been told, as marks in a file that it shares with its subagents.
// Losing it only repeats things.
type conversationLog struct {
	file, agent string
	marks       map[string]bool
	facts       map[string]string
	// lines has the whole file, each line an agent and a mark. The last few, from saved on, are new.
	lines  []string
	saved  int
	unlock func()
	// delivered is what the conversation has the text of after this event, from Freshet or from its own client.
	delivered []string
}

// readLog reads a conversation's log, which may change at any moment.
func readLog(dir string, e Event) *conversationLog {
	l := &conversationLog{agent: mainAgent, marks: map[string]bool{}, facts: map[string]string{}, unlock: func() {}}
	if e.session == "" {
		return l
	}
	l.file = filepath.Join(dir, knowledge.Digest(e.session))
	data, _ := os.ReadFile(l.file) // a new conversation has no file
	l.lines = slices.Collect(strings.Lines(string(data)))
	l.saved = len(l.lines)
	for _, fact := range l.marksOf(ofSession) {
		name, value, _ := strings.Cut(fact, " ")
		l.facts[name], _ = strconv.Unquote(value)
	}
	if agent := cmp.Or(e.agent, e.delegate(l)); agent != "" {
		l.agent = knowledge.Digest(agent)
	}
	for _, mark := range l.marksOf(l.agent) {
		l.marks[mark] = true
	}
	return l
}

// lockLog locks a conversation's log, since tools run in parallel and one event may fire two hooks. Call unlock after.
func lockLog(ctx context.Context, dir string, e Event) (*conversationLog, error) {
	if e.session == "" || os.MkdirAll(dir, 0o700) != nil {
		return readLog(dir, e), nil
	}
	unlock, err := textfile.Lock(ctx, filepath.Join(dir, knowledge.Digest(e.session)))
	l := readLog(dir, e)
	// Where there can be no lock, the worst that happens is a repeat.
	if err == nil {
		l.unlock = unlock
	}
	if ctx.Err() != nil {
		l.unlock()
		return nil, ctx.Err()
	}
	return l, nil
}

func (l *conversationLog) marksOf(agent string) (marks []string) {
	for _, line := range l.lines {
		if mark, ok := strings.CutPrefix(line, agent+" "); ok {
			marks = append(marks, strings.TrimSuffix(mark, "\n"))
		}
	}
	return marks
}

func (l *conversationLog) add(mark string) {
	if !l.marks[mark] {
		l.marks[mark] = true
		l.append(mark)
	}
}

func (l *conversationLog) append(line string) { l.lines = append(l.lines, l.agent+" "+line+"\n") }

// note sets a fact about the whole session.
func (l *conversationLog) note(name, value string) {
	if l.facts[name] != value {
		l.facts[name] = value
		l.lines = append(l.lines, ofSession+" "+name+" "+strconv.Quote(value)+"\n")
	}
}

// countTurn notes one more turn of the conversation, and returns how many there have been.
func (l *conversationLog) countTurn() int {
	turn := 1
	for l.marks["turn"+strconv.Itoa(turn)] {
		turn++
	}
	l.add("turn" + strconv.Itoa(turn))
	return turn
}

// forget drops this agent's marks, and leaves the others'.
func (l *conversationLog) forget() {
	clear(l.marks)
	l.lines = slices.DeleteFunc(l.lines, func(line string) bool { return strings.HasPrefix(line, l.agent+" ") })
	l.saved = 0
	_ = os.Remove(l.file)
}

// save records what is new.
func (l *conversationLog) save() {
	if l.saved == len(l.lines) || l.file == "" {
		return
	}
	if file, err := os.OpenFile(l.file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(strings.Join(l.lines[l.saved:], ""))
		_ = file.Close()
	}
	l.saved = len(l.lines)
}

// removeOld removes the logs and turn records of conversations that are long over, looking at most once a day.
func removeOld(dir string) {
	stamp := filepath.Join(dir, "swept")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < 24*time.Hour {
		return
	}
	if err := os.WriteFile(stamp, []byte("\n"), 0o600); err != nil {
		return
	}
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.RemoveAll(filepath.Join(dir, file.Name()))
		}
	}
}
