package evidence

import (
	"encoding/json"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/text/codename"
)

// Witness is one file that has a name. While it does, no uncommitted work has taken the name out of the program.
// A name that no file on disk has, as in a sparse checkout, has no File, and HEAD's stamp.
type Witness struct {
	File  knowledge.Path
	Stamp string
}

// KeepsNames reports whether the files surely still have those of some names that HEAD's program has. It looks at one file for each.
// If it cannot tell, it has git survey the worktree, and finds the files to look at next time.
func (v *View) KeepsNames(names []string) bool {
	var doubted []string
	for _, name := range names {
		if _, isKept := v.witnesses[name]; isKept || v.CommittedNames(name).Code == 0 {
			continue
		}
		var witness Witness
		saved, _ := v.Recall(v.witnessOf(name)...)
		if json.Unmarshal([]byte(saved), &witness) == nil && v.stands(witness, name) {
			v.witnesses[name] = witness
		} else if !slices.Contains(doubted, name) {
			doubted = append(doubted, name)
		}
	}
	v.findWitnesses(slices.DeleteFunc(slices.Clone(doubted), func(name string) bool { return v.CurrentNames(name).Code == 0 }))
	return len(doubted) == 0
}

func (v *View) witnessOf(name string) []string {
	return []string{"witness of a name", v.checkout.Root, name}
}

func (v *View) stands(w Witness, name string) bool {
	if w.File == "" {
		return w.Stamp == v.checkout.HeadStamp()
	}
	stamp := checkout.FileStamp(v.checkout.File(w.File))
	return stamp != checkout.NoFile && (stamp == w.Stamp || programHas(w.File, v.currentCode(w.File), name))
}

func programHas(file knowledge.Path, text, name string) bool {
	return sightingIn(file, file.Rel(), name).InProgram || sightingIn(file, text, name).InProgram
}

// findWitnesses reads the program until it has met each name.
func (v *View) findWitnesses(names []string) {
	if len(names) == 0 {
		return
	}
	note := func(name string, w Witness) { v.Note(string(wire.Marshal(w)), v.witnessOf(name)...) }
	visit := func(file knowledge.Path) (isDone bool) {
		w := Witness{File: file, Stamp: checkout.FileStamp(v.checkout.File(file))}
		if w.Stamp == checkout.NoFile || codename.IsAside(file) || v.ctx.Err() != nil {
			return v.ctx.Err() != nil
		}
		text := v.currentCode(file)
		names = slices.DeleteFunc(names, func(name string) bool {
			isThere := programHas(file, text, name)
			if isThere {
				note(name, w)
			}
			return isThere
		})
		return len(names) == 0
	}
	if v.Try(func() { v.HasFile(visit) }) && v.ctx.Err() == nil {
		for _, name := range names {
			note(name, Witness{Stamp: v.headStamp})
		}
	}
}
