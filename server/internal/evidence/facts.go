package evidence

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/textfile"
)

const (
	// cacheFormat is part of every cache key. Raise it when an answer would be worked out differently.
	cacheFormat = "2"
	maxFacts    = 10_000
)

// facts are answers that cost a run of git, saved under a key made of all that they depend on.
type facts struct {
	file string

	// mu is never held while git runs.
	mu sync.Mutex
	// known is nil until it is first needed. learnt is what has yet to be saved.
	known, learnt map[string]string
}

// remember returns the saved answer to a question, or works it out. One that met a failure is not saved.
func (v *View) remember(work func() string, question ...string) string {
	facts := &v.repository.facts
	key := knowledge.Digest(append(question, cacheFormat, v.shallowStamp())...)
	if answer, ok := facts.get(key); ok {
		return answer
	}
	release, err := v.repository.turns.take(v.ctx, key)
	if err != nil {
		v.failed(err)
		return ""
	}
	defer release()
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
		f.known = f.read()
		f.learnt = map[string]string{}
	}
	answer, ok := f.known[key]
	return answer, ok
}

func (f *facts) put(key, answer string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.known[key] = answer
	f.learnt[key] = answer
}

// read starts afresh if the file is missing, damaged or overgrown.
func (f *facts) read() map[string]string {
	var known map[string]string
	data, _ := os.ReadFile(f.file)
	if json.Unmarshal(data, &known) != nil || known == nil || len(known) > maxFacts {
		return map[string]string{}
	}
	return known
}

// save adds what was learnt to what other processes have saved meanwhile.
func (f *facts) save() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.learnt) == 0 {
		return
	}
	f.known = f.read()
	maps.Copy(f.known, f.learnt)
	clear(f.learnt)
	if data, err := json.Marshal(f.known); err == nil {
		writeCache(f.file, data)
	}
}

// writeCache ignores failure: without a cache, the next run is only slower.
func writeCache(file string, data []byte) {
	if os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = textfile.WriteOwn(file, data, textfile.Private)
	}
}
