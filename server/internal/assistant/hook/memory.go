package hook

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/textfile"
)

// A conversation that is resumed later than this is told everything again.
const keptFor = 14 * 24 * time.Hour

// memory is what one conversation has been told, as marks in a file of the cache. Losing it only repeats things.
type memory struct {
	file   string
	marks  map[string]bool
	added  []string
	unlock func()
	// delivered is what the conversation has the text of after this event, from Freshet or from its own client.
	delivered []string
}

// recall locks a conversation's memory, since tools run in parallel and one event may fire two hooks. Call unlock after.
func recall(ctx context.Context, dir, conversation string) (*memory, error) {
	m := &memory{marks: map[string]bool{}, unlock: func() {}}
	if conversation == "" || os.MkdirAll(dir, 0o700) != nil {
		return m, nil
	}
	m.file = filepath.Join(dir, knowledge.Digest(conversation))
	unlock, err := textfile.Lock(ctx, m.file)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// Where there can be no lock, the worst that happens is a repeat.
	if err == nil {
		m.unlock = unlock
	}
	data, _ := os.ReadFile(m.file) // a new conversation has no file
	for mark := range strings.FieldsSeq(string(data)) {
		m.marks[mark] = true
	}
	return m, nil
}

func (m *memory) add(mark string) {
	if !m.marks[mark] {
		m.marks[mark] = true
		m.added = append(m.added, mark)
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

func (m *memory) forget() {
	clear(m.marks)
	m.added = nil
	_ = os.Remove(m.file)
}

// save records the marks that were added. It is called once the answer is out.
func (m *memory) save() {
	if len(m.added) == 0 {
		return
	}
	if file, err := os.OpenFile(m.file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(strings.Join(m.added, "\n") + "\n")
		_ = file.Close()
	}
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
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
