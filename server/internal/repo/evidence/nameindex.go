package evidence

import (
	"cmp"
	"encoding/binary"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
	"freshet/server/internal/text/codename"
)

// NameCount is how often the code has a name: in the program itself, and aside from it in tests, samples and comments.
type NameCount struct{ Code, Aside int }

// tally counts names by their hashes. It may hold differences, which can be negative.
type tally map[uint64]int

// A row of the index is a hash in the high bits, and a count in these low ones.
const countBits = 24

func hashOf(name string, isAside bool) uint64 {
	hash := xxhash.Sum64String(name) >> countBits &^ 1
	if isAside {
		hash++
	}
	return hash
}

// add counts the names in a file's text, or with a sign of -1 takes them away.
func (t tally) add(file knowledge.Path, text string, sign int) {
	isAside := codename.IsAside(file)
	for line := range strings.Lines(text) {
		for _, name := range codename.In(line) {
			t[hashOf(name, isAside || codename.IsComment(line))] += sign
		}
	}
}

// addPath counts the names in a file's path, since a name may be that of a file or a package.
func (t tally) addPath(file knowledge.Path, sign int) { t.add(file, file.Rel(), sign) }

// nameIndex counts every name in the code of one commit. Another commit's is made from it by reading only the files that differ.
// Nobody may change one, since it is shared.
type nameIndex struct {
	commit string
	// rows is in order.
	rows []uint64
}

func (x *nameIndex) count(hash uint64) int {
	at, _ := slices.BinarySearch(x.rows, hash<<countBits)
	if at == len(x.rows) || x.rows[at]>>countBits != hash {
		return 0
	}
	return int(x.rows[at] & (1<<countBits - 1))
}

// with returns the index of another commit, which differs by a tally. It uses the tally up.
func (x *nameIndex) with(commit string, difference tally) *nameIndex {
	next := &nameIndex{commit: commit}
	keep := func(hash uint64, count int) {
		if count > 0 {
			next.rows = append(next.rows, hash<<countBits|uint64(min(count, 1<<countBits-1)))
		}
	}
	for _, row := range x.rows {
		hash := row >> countBits
		keep(hash, int(row&(1<<countBits-1))+difference[hash])
		delete(difference, hash)
	}
	for hash, count := range difference {
		keep(hash, count)
	}
	slices.Sort(next.rows)
	return next
}

// encode gives a line that names the commit, and then the rows.
func (x *nameIndex) encode() string {
	data, _ := binary.Append([]byte(x.commit+"\n"), binary.LittleEndian, x.rows) // numbers always encode
	return string(data)
}

func decodeNameIndex(saved string) *nameIndex {
	commit, rows, _ := strings.Cut(saved, "\n")
	x := &nameIndex{commit: commit, rows: make([]uint64, len(rows)/8)}
	_, _ = binary.Decode([]byte(rows), binary.LittleEndian, x.rows) // its length was made to fit
	return x
}

// loadNames returns the index for HEAD. One is saved for all of a repository's worktrees, since any is a short step from the others.
func (v *View) loadNames() *nameIndex {
	return cmp.Or(snapshot(v, "names", func(head string) *nameIndex {
		key := cache.KeyOf("names")
		saved, _ := cache.Load[string](v.repository.cache, key)
		index := decodeNameIndex(saved)
		if index.commit == head {
			return index
		}
		if !v.HasCommit(index.commit) {
			index = &nameIndex{}
		}
		if v.Try(func() { index = index.with(head, v.tallyOf(v.changesBetween(index.commit, head))) }) {
			cache.Save(v.repository.cache, key, index.encode())
		}
		return index
	}), &nameIndex{})
}

// tallyOf counts what some changes add, less what they take away.
func (v *View) tallyOf(changes []codeChange) tally {
	total := tally{}
	var versions []version
	for _, change := range changes {
		versions = append(versions, change.before, change.after)
	}
	signOf := func(i int) int { return i%2*2 - 1 }
	for i, each := range versions {
		if each.id != "" {
			total.addPath(each.path, signOf(i))
		}
	}
	var mu sync.Mutex
	v.readCode(versions, func(i int, text string) {
		own := tally{}
		own.add(versions[i].path, text, signOf(i))
		mu.Lock()
		defer mu.Unlock()
		for hash, count := range own {
			total[hash] += count
		}
	})
	return total
}

// CommittedNames counts a name in the code of HEAD.
func (v *View) CommittedNames(name string) NameCount {
	index := v.names()
	return NameCount{Code: index.count(hashOf(name, false)), Aside: index.count(hashOf(name, true))}
}

// CurrentNames counts a name in the code as it is now, committed or not.
func (v *View) CurrentNames(name string) NameCount {
	count, difference := v.CommittedNames(name), v.uncommitted().difference
	return NameCount{Code: max(0, count.Code+difference[hashOf(name, false)]), Aside: max(0, count.Aside+difference[hashOf(name, true)])}
}

// uncommittedCode is the code files that differ from HEAD, with their texts.
type uncommittedCode struct {
	files      []ChangedFile
	difference tally
}

func (v *View) readUncommitted() uncommittedCode {
	status := v.status()
	paths := slices.Concat(status.edited, slices.Sorted(maps.Keys(status.removed)), status.added[:min(len(status.added), maxUntracked)])
	code := uncommittedCode{files: make([]ChangedFile, len(paths)), difference: tally{}}
	before := make([]version, len(paths))
	for i, path := range paths {
		code.files[i] = ChangedFile{Path: path, After: v.currentCode(path)}
		if _, isRemoved := status.removed[path]; isRemoved {
			code.difference.addPath(path, -1)
		}
		if i >= len(status.edited)+len(status.removed) {
			code.difference.addPath(path, 1)
		} else {
			before[i] = version{path: path, id: v.head().Commit + ":" + path.Rel()}
		}
	}
	v.readCode(before, func(i int, text string) { code.files[i].Before = text })
	for _, file := range code.files {
		code.difference.add(file.Path, file.Before, -1)
		code.difference.add(file.Path, file.After, 1)
	}
	return code
}

// currentCode is readCode for a file as it is now.
func (v *View) currentCode(file knowledge.Path) string {
	if !codename.IsCode(file) {
		return ""
	}
	if staged, differs := v.stagedObject(file); differs {
		if len(staged.Content) > codename.MaxFileBytes || !isText(staged.Content) {
			return ""
		}
		return staged.Content
	}
	info, err := os.Lstat(v.checkout.File(file))
	if err != nil || !info.Mode().IsRegular() || info.Size() > codename.MaxFileBytes {
		return ""
	}
	if _, isAllowed := v.checkout.Follow(file); !isAllowed {
		return ""
	}
	data, err := os.ReadFile(v.checkout.File(file))
	if err != nil {
		v.failed(err)
	}
	if !isText(string(data)) {
		return ""
	}
	return string(data)
}
