// Package usage keeps which texts assistants have been given on this machine. It is sent nowhere.
package usage

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Days is how long a delivery is remembered.
const Days = 30

// Log is one repository's deliveries: a file of ids for each day.
type Log struct{ Dir string }

func dayOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func firstDayKept(now time.Time) string { return dayOf(now.AddDate(0, 0, -Days)) }

// Record notes that some texts were delivered. A failure loses only that note.
func (l Log) Record(now time.Time, ids []string) {
	if len(ids) == 0 {
		return
	}
	location := filepath.Join(l.Dir, dayOf(now))
	noted, err := os.ReadFile(location)
	if err != nil {
		l.startDay(now)
	}
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return bytes.Contains(noted, []byte(id+"\n")) })
	if len(ids) == 0 {
		return
	}
	if file, err := os.OpenFile(location, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(strings.Join(ids, "\n") + "\n")
		_ = file.Close()
	}
}

func (l Log) startDay(now time.Time) {
	_ = os.MkdirAll(l.Dir, 0o700)
	days, _ := os.ReadDir(l.Dir)
	for _, day := range days {
		if day.Name() < firstDayKept(now) {
			_ = os.Remove(filepath.Join(l.Dir, day.Name()))
		}
	}
}

// Delivered returns the ids that were delivered in the last Days days, and on how many of those days anything was.
func (l Log) Delivered(now time.Time) (ids map[string]bool, activeDays int) {
	ids = map[string]bool{}
	days, _ := os.ReadDir(l.Dir) // no folder, no deliveries
	for _, day := range days {
		noted, err := os.ReadFile(filepath.Join(l.Dir, day.Name()))
		if err != nil || day.Name() < firstDayKept(now) {
			continue
		}
		activeDays++
		for id := range strings.FieldsSeq(string(noted)) {
			ids[id] = true
		}
	}
	return ids, activeDays
}
