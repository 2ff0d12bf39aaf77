package evidence

import (
	"bufio"
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/text/codename"
)

// Another git is worth starting for this many bytes of blobs.
const leastShare = 2 << 20

// version is one file's content in git. id is a blob's, or is REVISION:PATH.
type version struct {
	path knowledge.Path
	id   string
}

// codeChange is a file as it was before some change and after it. A version with no id is of a file that is not there.
type codeChange struct{ before, after version }

var rawDiff = []string{"diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames"}

// changesBetween lists the files that differ between two commits. With from empty, that is every file of the other.
func (v *View) changesBetween(from, to string) []codeChange {
	if from == "" {
		empty, _ := v.git("hash-object", "-t", "tree", "--stdin")
		from = strings.TrimSpace(empty)
	}
	listing, err := v.gitOnBlobs("", slices.Concat(rawDiff, []string{from, to, "--"})...)
	if err != nil {
		v.failed(err)
	}
	changes, _ := cutChanges(listing)
	return changes
}

// changesAlong has one git list the files that differ between HEAD and the first of some commits, and between each and the next.
func (v *View) changesAlong(commits []string) (steps [][]codeChange) {
	var pairs strings.Builder
	from := v.head().Commit
	for _, commit := range commits {
		pairs.WriteString(commit + " " + from + "\n") // git takes the second for the parent of the first
		from = commit
	}
	listing, err := v.gitOnBlobs(pairs.String(), slices.Concat(rawDiff, []string{"--stdin", "--always"})...)
	for _, commit := range commits {
		rest, isListed := strings.CutPrefix(listing, commit+"\x00")
		if err != nil || !isListed {
			v.failed(cmp.Or(err, fmt.Errorf("it cannot read commit %.8s", commit)))
			return nil
		}
		var changes []codeChange
		changes, listing = cutChanges(rest)
		steps = append(steps, changes)
	}
	return steps
}

// cutChanges takes one diff from the start of git's raw listing.
func cutChanges(listing string) (changes []codeChange, rest string) {
	for strings.HasPrefix(listing, ":") {
		e, name, after := cutEdit(listing)
		e.file, listing = knowledge.FromRoot(name), after
		changes = append(changes, e.change())
	}
	return changes, listing
}

func (e edit) change() codeChange {
	return codeChange{before: version{e.file, e.before}, after: version{e.file, e.after}}
}

// readCode calls use with the text of each version that is code, by its place in the list. Calls come from several goroutines.
func (v *View) readCode(versions []version, use func(i int, text string)) {
	// A file that has only moved is read once.
	places := map[string][]int{}
	var distinct []version
	for i, each := range versions {
		if each.id == "" || !codename.IsCode(each.path) || strings.Contains(each.id, "\n") {
			continue
		}
		if places[each.id] == nil {
			distinct = append(distinct, each)
		}
		places[each.id] = append(places[each.id], i)
	}
	// Git is quicker with one file's versions together, since each is stored as a change to another.
	slices.SortStableFunc(distinct, func(a, b version) int { return strings.Compare(a.path.Base(), b.path.Base()) })
	var readers errgroup.Group
	for _, share := range v.sharesOf(distinct) {
		readers.Go(func() error {
			return v.streamBlobs(share, func(each version, text string) {
				for _, i := range places[each.id] {
					use(i, text)
				}
			})
		})
	}
	if err := readers.Wait(); err != nil {
		v.failed(err)
	}
}

// streamBlobs has one git read some versions, and holds one at a time. It leaves out what is not text.
func (v *View) streamBlobs(versions []version, use func(each version, text string)) error {
	command, cleanUp, err := v.commandOnBlobs("cat-file", "--batch", "--buffer")
	if err != nil {
		return err
	}
	defer cleanUp()
	command.Stdin = strings.NewReader(idsOf(versions))
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	objects := bufio.NewReaderSize(out, pipeBytes)
	for _, each := range versions {
		content, isThere, _ := nextObject(objects) // git's own failure says more
		if !isThere {
			err = fmt.Errorf("it cannot read %s", each.path.Rel())
			break
		}
		if isText(content) {
			use(each, content)
		}
	}
	_ = out.Close()
	ending := command.Wait()
	return cmp.Or(v.ctx.Err(), err, ending)
}

func isText(content string) bool { return !strings.Contains(content[:min(len(content), 8000)], "\x00") }

func idsOf(versions []version) string {
	var ids strings.Builder
	for _, each := range versions {
		ids.WriteString(each.id + "\n")
	}
	return ids.String()
}

// sharesOf divides some versions among the cores. It asks git for their sizes, and leaves out what is too large to be code.
func (v *View) sharesOf(versions []version) (shares [][]version) {
	if len(versions) == 0 {
		return nil
	}
	v.head() // the readers share it
	sizes, err := v.gitOnBlobs(idsOf(versions), "cat-file", "--batch-check", "--buffer")
	var kept []version
	var ends []int
	total := 0
	for _, each := range versions {
		size, rest, isThere := checkout.CutObjectSize(sizes)
		sizes = rest
		if !isThere && v.lacksCode() {
			err = cmp.Or(err, fmt.Errorf("it cannot read %s", each.path.Rel()))
		}
		if !isThere || size > codename.MaxFileBytes {
			continue
		}
		total += size
		kept, ends = append(kept, each), append(ends, total)
	}
	if err != nil {
		v.failed(err)
		return nil
	}
	share := max(leastShare, total/min(4, runtime.GOMAXPROCS(0))+1)
	for i, each := range kept {
		if ends[i]/share >= len(shares) {
			shares = append(shares, nil)
		}
		shares[len(shares)-1] = append(shares[len(shares)-1], each)
	}
	return shares
}
