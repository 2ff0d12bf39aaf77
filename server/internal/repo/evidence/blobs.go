package evidence

import (
	"fmt"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// blob is a file at a revision.
type blob struct {
	revision string
	path     knowledge.Path
	// text is "" unless wasRead is set. A blob that was not read is either absent from that revision, or missing from this clone.
	text    string
	wasRead bool
}

// readBlobs fills in some blobs' texts, with one run of git. Use each through textOf.
func (v *View) readBlobs(blobs []blob) []blob {
	var names strings.Builder
	for _, b := range blobs {
		names.WriteString(b.revision + ":" + b.path.Rel() + "\n")
	}
	// If git stops half way, the blobs before are good, and textOf finds out about the rest.
	out, _ := v.gitOnBlobs(names.String(), "cat-file", "--batch")
	for i := range blobs {
		var content string
		content, out, blobs[i].wasRead = checkout.CutObject(out)
		decoded, _ := textfile.Decode([]byte(content)) // what is not text says nothing
		blobs[i].text = decoded.Content
	}
	return blobs
}

// textOf returns the text of some blobs of one revision. One that the revision has, and git could not read, is a failure.
func (v *View) textOf(blobs ...blob) string {
	var texts, unread []string
	for _, b := range blobs {
		if b.wasRead {
			texts = append(texts, b.text)
		} else {
			unread = append(unread, b.path.Rel())
		}
	}
	if len(unread) > 0 {
		args := []string{"--literal-pathspecs", "ls-tree", "--name-only", blobs[0].revision, "--"}
		if listed, ok := v.git(append(args, unread...)...); ok && listed != "" {
			v.failed(fmt.Errorf("it cannot read %s at %.8s", strings.TrimSpace(listed), blobs[0].revision))
		}
	}
	return strings.Join(texts, "\x00")
}
