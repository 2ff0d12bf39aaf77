package evidence

import (
	"maps"
	"sync"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
)

const maxFacts = 10_000

var recentFacts, olderFacts = cache.KeyOf("facts"), cache.KeyOf("older-facts")

// facts are answers that cost a run of git, saved under a key made of all that they depend on.
// When their file is full it becomes the older of two, from which only those that are asked for again come back.
type facts struct {
	cache *cache.Cache

	// mu is never held while git runs.
	mu sync.Mutex
	// known and older are nil until they are first needed. used is what this process has asked for, and learnt what has yet to be saved.
	known, older, used, learnt map[string]string
}

// remember returns the saved answer to a question, or works it out. One that met a failure is not saved.
func (v *View) remember(work func() string, question ...string) string {
	facts := &v.repository.facts
	key := v.keyOf(question)
	if answer, ok := facts.get(key); ok {
		return answer
	}
	unlock, err := facts.cache.Lock(v.ctx, key)
	if err != nil {
		v.failed(err)
		return ""
	}
	defer unlock()
	answer, ok := facts.get(key)
	if ok {
		return answer
	}
	if v.Try(func() { answer = work() }) && v.ctx.Err() == nil {
		facts.put(key, answer)
	}
	return answer
}

func (v *View) rememberIf(work func() bool, question ...string) bool {
	return v.remember(func() string {
		if work() {
			return "yes"
		}
		return ""
	}, question...) != ""
}

func (f *facts) get(key string) (string, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.known == nil {
		f.known, f.used, f.learnt = f.load(recentFacts), map[string]string{}, map[string]string{}
	}
	answer, ok := f.known[key]
	if !ok {
		if f.older == nil {
			f.older = f.load(olderFacts)
		}
		if answer, ok = f.older[key]; ok {
			f.known[key], f.learnt[key] = answer, answer
		}
	}
	if ok {
		f.used[key] = answer
	}
	return answer, ok
}

func (f *facts) put(key, answer string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.known[key], f.used[key], f.learnt[key] = answer, answer, answer
}

func (f *facts) load(key cache.Key) map[string]string {
	if known, ok := cache.Load[map[string]string](f.cache, key); ok {
		return known
	}
	return map[string]string{}
}

// save adds what was learnt to what other processes have saved meanwhile.
func (f *facts) save() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.learnt) == 0 {
		return
	}
	f.known = f.load(recentFacts)
	maps.Copy(f.known, f.learnt)
	if len(f.known) > max(maxFacts, 2*len(f.used)) {
		cache.Save(f.cache, olderFacts, f.known)
		f.older, f.known = f.known, maps.Clone(f.used)
	}
	// A process that lives on would otherwise count all that it has ever asked.
	if len(f.used) > maxFacts {
		clear(f.used)
	}
	clear(f.learnt)
	cache.Save(f.cache, recentFacts, f.known)
}

// Recall returns an answer that a checker has saved with Note. Such an answer must not depend on HEAD or on the files.
func (v *View) Recall(question ...string) (answer string, isKnown bool) {
	return v.repository.facts.get(v.keyOf(question))
}

// Note saves the answer to a question that Recall did not know.
func (v *View) Note(answer string, question ...string) {
	v.repository.facts.put(v.keyOf(question), answer)
}

func (v *View) keyOf(question []string) string {
	return knowledge.Digest(append(question, v.shallowStamp())...)
}
