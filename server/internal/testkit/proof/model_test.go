package proof

import (
	"time"

	"freshet/server/internal/knowledge"
)

// This is the reference model: the manual's rules for one entry, in memory. Each method returns the refusal that it expects.

type version struct {
	Path, Content string
	Archived      bool
}

type task struct {
	id     string
	status knowledge.Status
	// tokens has every claim token that was issued, and ends with the holder's.
	tokens         []string
	leaseEnd       time.Time
	base, closedBy int
}

type entry struct {
	id       string
	versions []version
	tasks    []*task
	purged   bool
}

func (e *entry) current() version { return e.versions[len(e.versions)-1] }

func (e *entry) openTask() *task {
	for _, t := range e.tasks {
		if t.status.IsOpen() {
			return t
		}
	}
	return nil
}

func (e *entry) expire(now time.Time) {
	if t := e.openTask(); t != nil && !now.Before(t.leaseEnd) {
		t.status = knowledge.Pending
	}
}

func (e *entry) mustBeLive() knowledge.Code {
	if e.current().Archived {
		return knowledge.Conflict
	}
	return ""
}

func (e *entry) change(next version) knowledge.Code {
	refusal := e.mustBeLive()
	if refusal == "" && next != e.current() {
		e.versions = append(e.versions, next)
	}
	return refusal
}

func (e *entry) edit(next version, base int) knowledge.Code {
	if base != len(e.versions) {
		return knowledge.Conflict
	}
	return e.change(next)
}

func (e *entry) remove() {
	gone := e.current()
	gone.Archived = true
	if t := e.openTask(); e.change(gone) == "" && t != nil {
		t.status, t.closedBy, t.tokens = knowledge.Superseded, len(e.versions), append(t.tokens, "ended")
	}
}

func (e *entry) restore() {
	if back := e.current(); back.Archived {
		back.Archived = false
		e.versions = append(e.versions, back)
		e.reopenAfter(len(e.versions) - 2)
	}
}

func (e *entry) revert(number int) knowledge.Code {
	earlier, before := e.versions[number-1], len(e.versions)
	earlier.Archived = false
	refusal := e.change(earlier)
	if len(e.versions) > before {
		e.reopenAfter(number)
	}
	return refusal
}

// reopenAfter brings back the tasks that later versions closed.
func (e *entry) reopenAfter(number int) {
	for _, t := range e.tasks {
		if t.closedBy <= number {
			continue
		}
		t.closedBy = 0
		t.status = knowledge.Superseded
		if e.openTask() == nil {
			t.status = knowledge.Pending
		}
	}
}

func (t *task) isHeldWith(token string) bool {
	return len(t.tokens) > 0 && token == t.tokens[len(t.tokens)-1]
}

func (t *task) permit(token string) knowledge.Code {
	switch {
	case !t.status.IsOpen():
		return knowledge.Conflict
	case !t.isHeldWith(token) && (t.status == knowledge.InProgress || token != ""):
		return knowledge.Claimed
	}
	return ""
}

// claim is given the token that was issued, if one was.
func (e *entry) claim(t *task, token, issued string, now time.Time) knowledge.Code {
	switch renews := t.isHeldWith(token); {
	case !t.status.IsOpen():
		return knowledge.Conflict
	case !renews && t.status == knowledge.InProgress:
		return knowledge.Claimed
	case !renews:
		t.tokens, t.base = append(t.tokens, issued), len(e.versions)
	}
	t.status, t.leaseEnd = knowledge.InProgress, now.Add(30*time.Minute)
	return ""
}

func (t *task) resolve(status knowledge.Status, token string) knowledge.Code {
	if status == t.status {
		return ""
	}
	refusal := t.permit(token)
	if refusal == "" {
		t.status = status
		if !status.IsOpen() {
			t.tokens = append(t.tokens, "ended")
		}
	}
	return refusal
}

// appended is the version that appending a line makes.
func (e *entry) appended(line string) version {
	next := e.current()
	next.Content += "\n" + line
	return next
}

func (e *entry) repair(t *task, token, line string) knowledge.Code {
	if refusal := t.permit(token); refusal != "" {
		return refusal
	}
	if t.isHeldWith(token) && t.base != len(e.versions) {
		return knowledge.Conflict
	}
	e.change(e.appended(line))
	t.closedBy = len(e.versions)
	return t.resolve(knowledge.Applied, token)
}
