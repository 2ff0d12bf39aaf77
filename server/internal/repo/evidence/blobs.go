package evidence

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// Questions about one file's past read the same versions again, so this many bytes of them are kept.
const keptBlobBytes = 24 << 20

const pipeBytes = 64 << 10

// blobReader is one git that a view asks for blob after blob, since each answer decides the next question.
type blobReader struct {
	names   io.WriteCloser
	objects *bufio.Reader
	stop    func()

	kept      map[string]string
	keptBytes int
}

func (v *View) startBlobReader() (*blobReader, error) {
	command, cleanUp, err := v.commandOnBlobs("cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	names, inputErr := command.StdinPipe()
	objects, outputErr := command.StdoutPipe()
	if err = cmp.Or(inputErr, outputErr); err == nil {
		err = command.Start()
	}
	if err != nil {
		cleanUp()
		return nil, err
	}
	stop := func() {
		_ = names.Close() // that tells git to end
		_ = objects.Close()
		_ = command.Wait()
		cleanUp()
	}
	return &blobReader{names: names, objects: bufio.NewReaderSize(objects, pipeBytes), stop: stop, kept: map[string]string{}}, nil
}

// read returns an object's text. What is not text, or is too large for one, says nothing.
func (r *blobReader) read(name string) (text string, isThere bool, err error) {
	if text, isKept := r.kept[name]; isKept {
		return text, true, nil
	}
	if _, err := io.WriteString(r.names, name+"\n"); err != nil {
		return "", false, err
	}
	content, isThere, err := nextObject(r.objects)
	if !isThere {
		return "", false, err
	}
	decoded, _ := textfile.Decode([]byte(content))
	size := len(content)
	if r.keptBytes += size; r.keptBytes > keptBlobBytes {
		r.kept, r.keptBytes = map[string]string{}, size
	}
	r.kept[name] = decoded.Content
	return decoded.Content, true, nil
}

// nextObject reads one from the output of git cat-file --batch. One that is too large for a text is empty.
func nextObject(objects *bufio.Reader) (content string, isThere bool, err error) {
	header, err := objects.ReadString('\n')
	size, _, isThere := checkout.CutObjectSize(header)
	if err != nil || !isThere {
		return "", false, err
	}
	if size > textfile.MaxFileBytes {
		_, err := objects.Discard(size + 1)
		return "", err == nil, err
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(objects, data)
	return string(data[:size]), err == nil, err
}

// object reads a blob by its id, or as REVISION:PATH. It reports false if git has no such blob, or has failed.
func (v *View) object(name string) (text string, isThere bool) {
	var err error
	if v.blobs == nil {
		v.blobs, err = v.startBlobReader()
	}
	if err == nil && !strings.Contains(name, "\n") {
		text, isThere, err = v.blobs.read(name)
	}
	if err != nil {
		v.stopBlobReader()
		v.failed(fmt.Errorf("git cat-file: %w", cmp.Or(v.ctx.Err(), err)))
	}
	return text, isThere
}

func (v *View) stopBlobReader() {
	if v.blobs != nil {
		v.blobs.stop()
		v.blobs = nil
	}
}

// blob returns the text of one of a file's versions, by its id in the log of edits.
func (v *View) blob(file knowledge.Path, id string) string {
	if id == "" {
		return ""
	}
	text, isThere := v.object(id)
	if !isThere {
		v.failed(fmt.Errorf("it cannot read a past version of %s", file.Rel()))
	}
	return text
}

// TextAt returns a file as it was at a revision, or "" if it was not there. One that was, and that git cannot read, is a failure.
func (v *View) TextAt(file knowledge.Path, revision string) string {
	text, isThere := v.object(revision + ":" + file.Rel())
	if !isThere {
		v.expectAbsent(revision, file)
	}
	return text
}

// expectAbsent tells files that a revision did not have from those that are missing from this clone, which are a failure.
func (v *View) expectAbsent(revision string, files ...knowledge.Path) {
	args := []string{"--literal-pathspecs", "ls-tree", "--name-only", revision, "--"}
	for _, file := range files {
		args = append(args, file.Rel())
	}
	key := strings.Join(args, "\x00")
	if v.areAbsent[key] {
		return
	}
	listed, ok := v.git(args...)
	if ok && listed != "" {
		v.failed(fmt.Errorf("it cannot read %s at %.8s", strings.TrimSpace(listed), revision))
	}
	v.areAbsent[key] = ok && listed == ""
}
