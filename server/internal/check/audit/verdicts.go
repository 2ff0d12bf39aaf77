package audit

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
)

// given is a verdict that is yet to be saved.
type given struct {
	key     key
	entry   entry
	isLocal bool
}

var citedLines = lazy.Regexp(`^(.+?)(?::(\d{1,9})(?:-(\d{1,9}))?|#L(\d{1,9})(?:-L?(\d{1,9}))?)$`)

// Cite reads citations as they are given, and refuses any that cannot be evidence. resolve reads a path as its giver means it.
func (r *Record) Cite(
	given []string, resolve func(string) (knowledge.Path, error), isInstruction func(knowledge.Path) bool,
) ([]Citation, error) {
	if len(given) > MostCitations {
		return nil, knowledge.Errorf(knowledge.TooLarge,
			"There are %d citations and the limit is %d. Cite the fewest places that decide it.", len(given), MostCitations)
	}
	var cites []Citation
	for _, raw := range given {
		name, within := splitCitation(strings.TrimSpace(raw))
		path, err := resolve(name)
		if err != nil {
			return nil, err
		}
		target, isInside := r.code.view.Checkout().Follow(cmp.Or(path, knowledge.Root))
		var cited Citation
		switch {
		case path == "":
			err = errors.New("it names no path. Give PATH:FROM-TO, PATH:LINE or FOLDER/")
		case citedLines().MatchString(strings.Split(name, ",")[0]):
			err = errors.New("it names several places. Give each as a citation of its own")
		case !isInside:
			err = errors.New("it leads out of the checkout, or into git's own files")
		case within != nil && (isInstruction(target) || target == knowledge.FromRoot(RecordFile)):
			err = errors.New("instructions are no evidence for each other. Cite the code")
		default:
			cited, err = r.code.cite(target, within)
		}
		if err != nil {
			return nil, knowledge.Errorf(knowledge.InvalidArgs, "%s cannot be cited: %v.", knowledge.Quote(raw), err)
		}
		if !slices.Contains(cites, cited) {
			cites = append(cites, cited)
		}
	}
	return cites, nil
}

func splitCitation(raw string) (path string, _ *lines) {
	match := citedLines().FindStringSubmatch(raw)
	if match == nil {
		return raw, nil
	}
	// The pattern has only digits there.
	from, _ := strconv.Atoi(match[2] + match[4])
	to, _ := strconv.Atoi(cmp.Or(match[3]+match[5], match[2]+match[4]))
	return match[1], &lines{from, to}
}

// Renew cites what a verified statement's citations have become, for somebody who says that it is still true.
func (r *Record) Renew(s Statement) (cites []Citation, err error) {
	const advice = "Give the code that shows it to be true, with cites (--cite), as PATH:FROM-TO or FOLDER/."
	e := r.latest()[s.key]
	if e.Verdict != True {
		return nil, knowledge.Errorf(knowledge.InvalidArgs, "%s has no citations yet. %s", s.Place(), advice)
	}
	for _, cited := range e.Cites {
		renewed, err := r.code.renew(cited)
		if err != nil {
			return nil, knowledge.Errorf(knowledge.InvalidArgs, "The citation %s cannot be renewed: %v. %s", cited, err, advice)
		}
		if !slices.Contains(cites, renewed) {
			cites = append(cites, renewed)
		}
	}
	return cites, nil
}

// Give notes a verdict, and returns the statement with its new state. A local one is kept out of the committed record.
func (r *Record) Give(s Statement, verdict Verdict, cites []Citation, isLocal bool, now time.Time) Statement {
	e := entry{Words: s.key.Words, Occurrence: s.key.Occurrence, File: s.File, EntryID: s.EntryID, Format: recordFormat}
	e.Verdict, e.Cites = verdict, cites
	// It must count as the later verdict, even if a teammate's clock is ahead.
	e.At = slices.MaxFunc([]time.Time{now, r.latest()[s.key].At.Add(time.Millisecond)}, time.Time.Compare).UTC().Truncate(time.Millisecond)
	r.given = append(r.given, given{s.key, e, isLocal})
	r.latest()[s.key] = e
	if verdict == Forget {
		delete(r.latest(), s.key)
	}
	r.describe(&s)
	return s
}

// Carry gives the statements that have moved from one text to another their verdicts. from has lost them, and may be empty.
func (r *Record) Carry(from, to knowledge.Subject, isLocal bool) {
	stayed := StatementsOf(from)
	var lost []key
	for k := range r.latest() {
		if k.owner == ownerOf(from) && !slices.ContainsFunc(stayed, func(s Statement) bool { return s.key == k }) {
			lost = append(lost, k)
		}
	}
	slices.SortFunc(lost, func(a, b key) int { return a.Occurrence - b.Occurrence })
	for _, s := range StatementsOf(to) {
		at := slices.IndexFunc(lost, func(k key) bool { return k.Words == s.key.Words })
		if at < 0 || r.HasVerdict(s) {
			continue
		}
		e := r.latest()[lost[at]]
		r.Give(s, e.Verdict, e.Cites, isLocal, e.At)
		r.given = append(r.given, given{key: lost[at], entry: entry{Verdict: Forget}})
		delete(r.latest(), lost[at])
		lost = slices.Delete(lost, at, at+1)
	}
}
