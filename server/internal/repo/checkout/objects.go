package checkout

import (
	"strconv"
	"strings"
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
