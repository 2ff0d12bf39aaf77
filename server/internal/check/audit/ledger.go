package audit

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/lazy"
)

// RecordFile is where a repository commits its verdicts.
const RecordFile = ".freshet/verified.jsonl"

const (
	ownFolder       knowledge.Path = "/.freshet"
	recordFormat                   = 1
	mostRecordBytes                = 64 << 20
)

// Verdict is what somebody found a statement to be.
type Verdict string

// Forget is no verdict: it takes one back.
const (
	True     Verdict = "true"
	False    Verdict = "false"
	IsAdvice Verdict = "advice"
	Forget   Verdict = "forget"
)

// Values lists what can be given as a verdict.
func (Verdict) Values() []string { return knowledge.Names(True, False, IsAdvice, Forget) }

// entry is a line of a record. It starts with a digest, so that sorted lines scatter and two branches seldom touch neighbours.
type entry struct {
	Words      string     `json:"statement"`
	Occurrence int        `json:"occurrence,omitzero"`
	File       string     `json:"file,omitzero"`
	EntryID    string     `json:"entry_id,omitzero"`
	Verdict    Verdict    `json:"verdict"`
	At         time.Time  `json:"at"`
	Cites      []Citation `json:"cites,omitzero"`
	Format     int        `json:"format"`

	// line is the entry as it was read.
	line string
}

// key is the statement's under the name that its file had then.
func (e entry) key() key {
	k := key{owner: owner{EntryID: e.EntryID}, Words: e.Words, Occurrence: e.Occurrence}
	if e.File != "" {
		k.File = knowledge.Root.Join(e.File)
	}
	return k
}

func (e entry) isWhole() bool {
	hasOneOwner := (e.File == "") != (e.EntryID == "")
	isDamaged := func(c Citation) bool { return !c.isWhole() }
	isCited := len(e.Cites) > 0 && len(e.Cites) <= MostCitations && !slices.ContainsFunc(e.Cites, isDamaged)
	return e.Words != "" && hasOneOwner && (e.Verdict == False || e.Verdict == IsAdvice || (e.Verdict == True && isCited))
}

// ledger is one file of verdicts: the committed record, or this machine's own.
type ledger struct {
	entries []entry
	// damaged has the lines that are no verdicts. They are kept, for somebody to mend.
	damaged  []string
	problems []string
	isNewer  bool
}

var conflictMarker = lazy.Regexp(`^(?:<{7}|={7}|>{7}|\|{7})`)

func parseLedger(name, text string) (l ledger) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		e := entry{line: strings.TrimSpace(line)}
		if e.line == "" || conflictMarker().MatchString(e.line) {
			continue
		}
		err := json.Unmarshal([]byte(e.line), &e)
		switch {
		case e.Format > recordFormat:
			l.isNewer = true
		case err != nil || !e.isWhole():
			l.damaged = append(l.damaged, e.line)
			l.problems = append(l.problems, fmt.Sprintf("%s, line %d is not a verdict, and was skipped. Mend or remove it.", name, number))
		default:
			l.entries = append(l.entries, e)
		}
	}
	const mostNamed = 5
	if more := len(l.problems) - mostNamed; more > 0 {
		l.problems = append(l.problems[:mostNamed], fmt.Sprintf("%s has %d more such lines.", name, more))
	}
	if l.isNewer {
		l.problems = append(l.problems, name+" has verdicts from a newer Freshet, which were skipped. Update Freshet.")
	}
	return l
}

func readLedger(name, location string) ledger {
	if info, err := os.Stat(location); err == nil && (!info.Mode().IsRegular() || info.Size() > mostRecordBytes) {
		return ledger{problems: []string{name + " was not read: it is over 64 MiB, or is not a regular file."}}
	}
	text, err := textfile.ReadOptional(location)
	if err != nil {
		return ledger{problems: []string{name + ": " + err.Error()}}
	}
	return parseLedger(name, text.Content)
}

// format writes a line for each statement. One that has not changed keeps its bytes.
func format(entries map[key]entry, damaged []string) string {
	all := slices.Clone(damaged)
	for _, e := range entries {
		if e.line == "" {
			e.line = string(wire.Marshal(e))
		}
		all = append(all, e.line)
	}
	slices.Sort(all)
	var text strings.Builder
	for _, line := range all {
		text.WriteString(line + "\n")
	}
	return text.String()
}
