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

// These stand in a memory's file where a subagent's name would.
const (
	mainAgent = "main"
	// ofSession marks what holds for a conversation and all its subagents, even after a compaction.
	ofSession = "session"
)

// memory is what one conversation has been told, as marks in a file that it shares with its subagents.
// Losing it only repeats things.
type memory struct {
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

// peek reads a conversation's memory, which may change at any moment.
func peek(dir string, e Event) *memory {
	m := &memory{agent: mainAgent, marks: map[string]bool{}, facts: map[string]string{}, unlock: func() {}}
	if e.session == "" {
		return m
	}
	m.file = filepath.Join(dir, knowledge.Digest(e.session))
	data, _ := os.ReadFile(m.file) // a new conversation has no file
	m.lines = slices.Collect(strings.Lines(string(data)))
	m.saved = len(m.lines)
	for _, fact := range m.marksOf(ofSession) {
		name, value, _ := strings.Cut(fact, " ")
		m.facts[name], _ = strconv.Unquote(value)
	}
	if agent := cmp.Or(e.agent, e.delegate(m)); agent != "" {
		m.agent = knowledge.Digest(agent)
	}
	for _, mark := range m.marksOf(m.agent) {
		m.marks[mark] = true
	}
	return m
}

// recall locks a conversation's memory, since tools run in parallel and one event may fire two hooks. Call unlock after.
func recall(ctx context.Context, dir string, e Event) (*memory, error) {
	if e.session == "" || os.MkdirAll(dir, 0o700) != nil {
		return peek(dir, e), nil
	}
	unlock, err := textfile.Lock(ctx, filepath.Join(dir, knowledge.Digest(e.session)))
	m := peek(dir, e)
	// Where there can be no lock, the worst that happens is a repeat.
	if err == nil {
		m.unlock = unlock
	}
	if ctx.Err() != nil {
		m.unlock()
		return nil, ctx.Err()
	}
	return m, nil
}

func (m *memory) marksOf(agent string) (marks []string) {
	for _, line := range m.lines {
		if mark, ok := strings.CutPrefix(line, agent+" "); ok {
			marks = append(marks, strings.TrimSuffix(mark, "\n"))
		}
	}
	return marks
}

func (m *memory) add(mark string) {
	if !m.marks[mark] {
		m.marks[mark] = true
		m.lines = append(m.lines, m.agent+" "+mark+"\n")
	}
}

// note sets a fact about the whole session.
func (m *memory) note(name, value string) {
	if m.facts[name] != value {
		m.facts[name] = value
		m.lines = append(m.lines, ofSession+" "+name+" "+strconv.Quote(value)+"\n")
	}
}

// countTurn notes one more turn of the conversation, and returns how many there have been.
func (m *memory) countTurn() int {
	turn := 1
	for m.marks["turn"+strconv.Itoa(turn)] {
		turn++
	}
	m.add("turn" + strconv.Itoa(turn))
	return turn
}

// forget drops this agent's marks, and leaves the others'.
func (m *memory) forget() {
	clear(m.marks)
	m.lines = slices.DeleteFunc(m.lines, func(line string) bool { return strings.HasPrefix(line, m.agent+" ") })
	m.saved = 0
	_ = os.Remove(m.file)
}

// save records what is new.
func (m *memory) save() {
	if m.saved == len(m.lines) || m.file == "" {
		return
	}
	if file, err := os.OpenFile(m.file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(strings.Join(m.lines[m.saved:], ""))
		_ = file.Close()
	}
	m.saved = len(m.lines)
}

// forgetOld removes the memories of conversations that are long over, looking at most once a day.
func forgetOld(dir string) {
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
