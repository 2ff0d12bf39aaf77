package knowledge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits on what is stored.
const (
	MaxTitleChars       = 200
	MaxDescriptionChars = 2000
	MaxRemarkChars      = 1000
	MaxContentBytes     = 256 << 10
	MaxPathBytes        = 1024
	MaxScopeItems       = 100
	// MaxFindings is for a request, and for what flags can add up to on one task. An imported task may have more.
	MaxFindings = 5000
)

// CleanLine checks a one-line label such as a title.
func CleanLine(field, text string) (string, error) {
	text = strings.TrimSpace(text)
	if err := checkChars(field, text, MaxTitleChars); err != nil {
		return "", err
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return "", Errorf(InvalidArgs, "The %s must be one line, with no control characters.", field)
	}
	return text, nil
}

func checkChars(field, text string, limit int) error {
	if count := utf8.RuneCountInString(text); count > limit {
		return Errorf(TooLarge, "The %s has %d characters and the limit is %d. Shorten it.", field, count, limit)
	}
	return checkText(field, text)
}

func checkText(field, text string) error {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return Errorf(InvalidArgs, "The %s is not text: it has a NUL byte or invalid UTF-8. Save it as UTF-8.", field)
	}
	return nil
}

// Enum is a string type with a fixed set of values.
type Enum interface {
	~string
	Values() []string
}

// CheckEnum refuses a value outside its type's set. The empty value means "not given" and passes.
func CheckEnum[E Enum](field string, value E) error {
	if value == "" || slices.Contains(value.Values(), string(value)) {
		return nil
	}
	return Errorf(InvalidArgs, "%s is not a valid %s. Use one of: %s.", Quote(string(value)), field, strings.Join(value.Values(), ", "))
}

// Quote shows a caller's text in a message, escaped and cut to a readable length.
func Quote(text string) string { return strconv.Quote(Shorten(text, 120)) }

// Shorten cuts text to at most limit characters, marking the cut.
func Shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return strings.TrimSpace(string([]rune(text)[:limit-1])) + "…"
}

// Count writes a number with its noun, as in "1 entry".
func Count(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return fmt.Sprint(n, " ", plural)
}

// Names returns the values of an enum as strings.
func Names[S ~string](values ...S) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}

// SetOf returns the words of a text as a set.
func SetOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
