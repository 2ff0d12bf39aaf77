package knowledge

import (
	"crypto/rand"
	"crypto/sha256"
	"strings"
)

// Crockford's base 32 has no letters that are mistaken for digits.
const idAlphabet = "0123456789abcdefghjkmnpqrstvwxyz"

// NewID returns a short random id for a workspace, an entry or a task.
func NewID() string { return randomText(10) }

// DerivedID is like a NewID, and is the same wherever it is made from the same key.
func DerivedID(key string) string {
	sum := sha256.Sum256([]byte(key))
	return inAlphabet(sum[:10])
}

// NewToken returns a random id that nobody has to type: a version id or a claim token.
func NewToken() string { return randomText(16) }

// IsID reports whether text could be an id, and so is safe in a file name or URI.
func IsID(text string) bool {
	return text != "" && len(text) <= 64 && strings.Trim(text, "0123456789abcdefghijklmnopqrstuvwxyz") == ""
}

func randomText(length int) string {
	text := make([]byte, length)
	_, _ = rand.Read(text) // documented never to fail
	return inAlphabet(text)
}

func inAlphabet(text []byte) string {
	for i, b := range text {
		text[i] = idAlphabet[int(b)%len(idAlphabet)]
	}
	return string(text)
}
