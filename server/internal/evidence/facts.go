package evidence

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"

	"freshet/server/internal/checkout"
	"freshet/server/internal/knowledge"
)

const (
	// cacheFormat is part of every cache key. Raise it when an answer would be worked out differently.
	cacheFormat = "1"
	maxFacts    = 10_000
)

// facts are answers that cost a run of git, saved under a key made of all that they depend on.
type facts struct {
	file   string
	known  map[string]string
	learnt map[string]string
}

// remember returns the saved answer to a question, or works it out. One that met a failure is not saved.
func (v *View) remember(work func() string, question ...string) string {
	f := &v.facts
	if f.known == nil {
		f.known, f.learnt = f.read(), map[string]string{}
	}
	key := knowledge.Digest(append(question, cacheFormat, v.shallowStamp())...)
	answer, ok := f.known[key]
	if !ok {
		failures := v.failures
		if answer = work(); v.failures == failures && v.ctx.Err() == nil {
			f.known[key], f.learnt[key] = answer, answer
		}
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

func (f *facts) read() map[string]string {
	var known map[string]string
	if data, err := os.ReadFile(f.file); err != nil || json.Unmarshal(data, &known) != nil || known == nil || len(known) > maxFacts {
		return map[string]string{}
	}
	return known
}

// save adds what was learnt to what other processes have saved meanwhile.
func (f *facts) save() {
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
		_ = checkout.ReplaceFile(file, data, 0o600)
	}
}
