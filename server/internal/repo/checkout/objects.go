package checkout

import (
	"context"
	"strconv"
	"strings"

	"freshet/server/internal/repo/textfile"
)

// CutObjectSize takes one line from the output of git cat-file --batch or --batch-check. It reports false for a missing object.
func CutObjectSize(output string) (size int, rest string, isThere bool) {
	header, rest, _ := strings.Cut(output, "\n")
	size, err := strconv.Atoi(header[strings.LastIndexByte(header, ' ')+1:])
	return size, rest, err == nil
}

// CutObject takes one object from the output of git cat-file --batch. It reports false for one that is missing or cut short.
func CutObject(output string) (content, rest string, isThere bool) {
	size, rest, isThere := CutObjectSize(output)
	switch {
	case !isThere:
		return "", rest, false
	case size >= len(rest):
		return "", "", false
	}
	return rest[:size], rest[size+1:], true
}

// Object is a file as git has it. One that is too large has no Content.
type Object struct {
	Exists, IsTooLarge bool
	Content            string
}

// ReadObjects has git read some objects, such as HEAD:a.txt. It asks for their sizes first,
// and leaves out any that is too large for a text, or would take the total past room.
func ReadObjects(git func(input string, args ...string) (string, error), names []string, room int) ([]Object, error) {
	objects := make([]Object, len(names))
	if len(names) == 0 {
		return objects, nil
	}
	sizes, err := git(strings.Join(names, "\n")+"\n", "cat-file", "--batch-check", "--buffer")
	if err != nil {
		return objects, err
	}
	var wanted []*Object
	var input strings.Builder
	for i, name := range names {
		size, rest, exists := CutObjectSize(sizes)
		sizes = rest
		objects[i] = Object{Exists: exists, IsTooLarge: exists && size > min(room, textfile.MaxFileBytes)}
		if exists && !objects[i].IsTooLarge {
			room -= size
			wanted = append(wanted, &objects[i])
			input.WriteString(name + "\n")
		}
	}
	if len(wanted) == 0 {
		return objects, nil
	}
	out, err := git(input.String(), "cat-file", "--batch", "--buffer")
	for _, object := range wanted {
		object.Content, out, object.Exists = CutObject(out)
	}
	return objects, err
}

// Objects is ReadObjects in the checkout's own repository.
func (c Checkout) Objects(ctx context.Context, names []string, room int) ([]Object, error) {
	git := func(input string, args ...string) (string, error) { return c.GitWithInput(ctx, input, args...) }
	return ReadObjects(git, names, room)
}
