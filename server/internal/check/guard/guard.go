// Package guard reads the rules that stop an edit, which a repository commits in its settings, and judges edits by them.
package guard

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/checkout"
)

const (
	maxPatternBytes = 8 << 10
	// patternRoom is for all of a checkout's patterns, as sizeOf counts them.
	patternRoom = 200_000
)

// Action is what a guard asks of an assistant's client.
type Action string

// The actions.
const (
	Deny Action = "deny"
	Ask  Action = "ask"
)

// Values lists every action.
func (Action) Values() []string { return knowledge.Names(Deny, Ask) }

// Guard stops any edit of the files that it matches, or with Forbid only one that adds a match of that pattern.
type Guard struct {
	Globs   []string `json:"globs"`
	Forbid  string   `json:"forbid,omitzero"`
	Action  Action   `json:"action,omitzero"`
	Message string   `json:"message"`

	pattern *regexp.Regexp
}

// Set is a checkout's guards.
type Set struct {
	Guards []Guard
	// hasBroken keeps the settings protected while their only guard is one that cannot be read.
	hasBroken bool
}

// Load reads a checkout's guards. Each broken one is an error that names it, and the rest still hold.
func Load(in checkout.Checkout) (set Set, problems []error) {
	return setOf(in.Config())
}

// InForce returns the guards that stop an edit. While the settings cannot be read, as in a merge conflict, those of the last commit hold.
func InForce(ctx context.Context, in checkout.Checkout) Set {
	set, problems := Load(in)
	if len(problems) > 0 && len(set.Guards) == 0 && in.HasGit() {
		committed, _ := setOf(in.CommittedConfig(ctx))
		set.Guards = committed.Guards
	}
	return set
}

func setOf(config checkout.Config, err error) (set Set, problems []error) {
	if len(config.Guards) == 0 {
		return set, slices.DeleteFunc([]error{err}, func(err error) bool { return err == nil })
	}
	var listed []json.RawMessage
	if json.Unmarshal(config.Guards, &listed) != nil {
		return Set{hasBroken: true}, []error{fmt.Errorf(`No guard holds, since "guards" in %s is not a list.`, checkout.ConfigFile)}
	}
	room := patternRoom
	for i, written := range listed {
		if guard, err := parse(written, &room); err != nil {
			problems = append(problems, fmt.Errorf("Guard %d in %s does not hold. %w", i+1, checkout.ConfigFile, err))
		} else {
			set.Guards = append(set.Guards, guard)
		}
	}
	set.hasBroken = len(problems) > 0
	return set, problems
}

// parse refuses a key that it does not know, since a misspelt "forbid" would otherwise stop every edit.
func parse(written json.RawMessage, room *int) (g Guard, err error) {
	if err := wire.Unmarshal(written, &g); err != nil {
		return g, err
	}
	g.Action = cmp.Or(g.Action, Deny)
	switch {
	case len(g.Globs) == 0:
		return g, errors.New(`It needs "globs": the files that it is about.`)
	case strings.TrimSpace(g.Message) == "":
		return g, errors.New(`It needs a "message" that tells the assistant what to do instead.`)
	}
	for i, glob := range g.Globs {
		if strings.HasPrefix(glob, "!") {
			return g, fmt.Errorf("Its globs cannot exclude, as %s tries to. Name the files that it is about.", knowledge.Quote(glob))
		}
		if g.Globs[i], err = knowledge.CleanGlob(glob); err != nil {
			return g, err
		}
	}
	if g.Forbid != "" {
		if g.pattern, err = compile(g.Forbid, room); err != nil {
			return g, err
		}
	}
	return g, knowledge.CheckEnum("action", g.Action)
}

// compile takes the pattern's size out of room, since a short one such as \pL{999} can take megabytes.
func compile(forbid string, room *int) (*regexp.Regexp, error) {
	if len(forbid) > maxPatternBytes {
		return nil, errors.New(`Its "forbid" is over 8 KiB. Split it between several guards.`)
	}
	parsed, err := syntax.Parse(forbid, syntax.Perl)
	if invalid, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf(`Its "forbid" is not an RE2 pattern: %s.`, invalid.Code)
	}
	size := sizeOf(parsed)
	if size > *room {
		return nil, errors.New(`Its "forbid" makes the guards' patterns too large together. Use + in place of a high count.`)
	}
	*room -= size
	pattern, err := regexp.Compile("(?m)" + forbid)
	if err == nil && pattern.MatchString("") {
		return nil, errors.New(`Its "forbid" matches where there is no text. Leave it out to stop every edit.`)
	}
	return pattern, err
}

// sizeOf is about how many steps a pattern compiles to.
func sizeOf(pattern *syntax.Regexp) int {
	size := 1 + len(pattern.Rune)/8
	for _, part := range pattern.Sub {
		size += sizeOf(part) * max(1, pattern.Min, pattern.Max)
	}
	return size
}

// IsEmpty reports whether no edit can be stopped.
func (s Set) IsEmpty() bool { return len(s.Guards) == 0 && !s.hasBroken }

// Covers reports whether one of the guard's globs matches a file, or a folder above it.
func (g Guard) Covers(file knowledge.Path) bool {
	return knowledge.GlobsCover(g.Globs, file)
}
