package evidence

import (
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

// Blobs are read in batches of about this size, so that memory does not grow with the repository.
const batchBytes = 8 << 20

// version is one file's content in git. id is a blob's, or is REVISION:PATH.
type version struct {
	path knowledge.Path
	id   string
}

// codeChange is a file as it was before some change and after it. A version with no id is of a file that is not there.
type codeChange struct{ before, after version }

// changesBetween lists the files that differ between two commits. With from empty, that is every file of the other.
func (v *View) changesBetween(from, to string) (changes []codeChange) {
	if from == "" {
		empty, _ := v.git("hash-object", "-t", "tree", "--stdin")
		from = strings.TrimSpace(empty)
	}
	listing, err := v.gitOnBlobs("", "diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", from, to, "--")
	if err != nil {
		v.failed(err)
	}
	for fields := strings.Split(listing, "\x00"); len(fields) > 2; fields = fields[2:] {
		file, details := knowledge.FromRoot(fields[1]), strings.Fields(strings.TrimPrefix(fields[0], ":"))
		change := codeChange{before: version{path: file}, after: version{path: file}}
		// Links and submodules have other modes.
		if strings.HasPrefix(details[0], "100") {
			change.before.id = details[2]
		}
		if strings.HasPrefix(details[1], "100") {
			change.after.id = details[3]
		}
		changes = append(changes, change)
	}
	return changes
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
	readers.SetLimit(min(4, runtime.GOMAXPROCS(0)))
	for _, batch := range v.batchesOf(distinct) {
		readers.Go(func() error {
			out, err := v.gitOnBlobs(idsOf(batch), "cat-file", "--batch", "--buffer")
			for _, each := range batch {
				content, rest, isThere := checkout.CutObject(out)
				out = rest
				if !isThere {
					return cmp.Or(err, fmt.Errorf("it cannot read %s", each.path.Rel()))
				}
				if !isText(content) {
					continue
				}
				for _, i := range places[each.id] {
					use(i, content)
				}
			}
			return err
		})
	}
	if err := readers.Wait(); err != nil {
		v.failed(err)
	}
}

func isText(content string) bool { return !strings.Contains(content[:min(len(content), 8000)], "\x00") }

func idsOf(versions []version) string {
	var ids strings.Builder
	for _, each := range versions {
		ids.WriteString(each.id + "\n")
	}
	return ids.String()
}

// batchesOf asks git for the sizes, and leaves out what is too large to be code.
func (v *View) batchesOf(versions []version) (batches [][]version) {
	if len(versions) == 0 {
		return nil
	}
	v.head() // the readers share it
	sizes, err := v.gitOnBlobs(idsOf(versions), "cat-file", "--batch-check", "--buffer")
	room := 0
	for _, each := range versions {
		size, rest, isThere := checkout.CutObjectSize(sizes)
		sizes = rest
		// A whole clone lacks a blob only if a size limit kept it out.
		if !isThere && v.partial() {
			err = cmp.Or(err, fmt.Errorf("it cannot read %s", each.path.Rel()))
		}
		if !isThere || size > codename.MaxFileBytes {
			continue
		}
		if room -= size; room < 0 || batches == nil {
			batches, room = append(batches, nil), batchBytes
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], each)
	}
	if err != nil {
		v.failed(err)
		return nil
	}
	return batches
}
