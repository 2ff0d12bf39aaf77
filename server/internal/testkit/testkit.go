// Package testkit is what the tests of several packages share. The product does not import it.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"freshet/server/internal/knowledge"
)

// Must returns a value whose making should not have failed.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// OK fails the test on an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Refused fails the test unless err has the code, and a message with each of the phrases.
func Refused(t testing.TB, err error, code knowledge.Code, phrases ...string) {
	t.Helper()
	if got := knowledge.CodeOf(err); got != code {
		t.Fatalf("got code %q (%v), want %q", got, err, code)
	}
	Contains(t, err.Error(), phrases...)
}

// Contains fails the test unless text has each of the phrases.
func Contains(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Fatalf("%q is not in:\n%s", phrase, text)
		}
	}
}

// Equal fails the test if two values differ.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("\n got: %+v\nwant: %+v", got, want)
	}
}

// Golden compares text with a committed file, or rewrites the file under `npm run generate`.
func Golden(t testing.TB, file, text string) {
	t.Helper()
	if os.Getenv("FRESHET_GENERATE") != "" {
		OK(t, os.WriteFile(file, []byte(text), 0o644))
	}
	if committed := string(Must(os.ReadFile(file))); committed != text {
		t.Fatalf("%s is stale; run `npm run generate` and review the change:\n%s", file,
			udiff.Unified("committed", "current", committed, text))
	}
}

// Clock is a clock that moves only when told to.
type Clock struct {
	mu  sync.Mutex
	now time.Time
}

// NewClock starts at a fixed time.
func NewClock() *Clock { return &Clock{now: time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)} }

// Now returns the clock's time.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// Advance moves the clock on.
func (c *Clock) Advance(by time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(by)
}

// Folder is a scratch folder.
type Folder struct {
	t   testing.TB
	Dir string
}

// NewFolder makes a scratch folder, and a scratch home so that the user's own settings play no part.
func NewFolder(t testing.TB) Folder {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, home)
	}
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	OK(t, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(GitConfig), 0o644))
	return Folder{t: t, Dir: Must(filepath.EvalSymlinks(t.TempDir()))}
}

// GitConfig is the scratch home's git configuration.
const GitConfig = "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n[protocol \"file\"]\n" +
	"allow = always\n[gc]\nauto = 0\n"

// NewRepo makes a scratch git repository with one commit.
func NewRepo(t testing.TB) Folder {
	repo := NewFolder(t)
	repo.Git("init")
	repo.Git("commit", "--allow-empty", "-m", "Start")
	return repo
}

// Path returns the location of a file in the folder.
func (f Folder) Path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

// Sub returns a folder inside this one, making it if need be.
func (f Folder) Sub(name string) Folder {
	OK(f.t, os.MkdirAll(f.Path(name), 0o755))
	return Folder{t: f.t, Dir: f.Path(name)}
}

// Write writes a file, and the folders above it.
func (f Folder) Write(name, content string) {
	OK(f.t, os.MkdirAll(filepath.Dir(f.Path(name)), 0o755))
	OK(f.t, os.WriteFile(f.Path(name), []byte(content), 0o644))
}

// Read returns a file's content.
func (f Folder) Read(name string) string { return string(Must(os.ReadFile(f.Path(name)))) }

// Git runs git in the folder and returns its output.
func (f Folder) Git(args ...string) string {
	f.t.Helper()
	command := exec.CommandContext(f.t.Context(), "git", args...)
	command.Dir = f.Dir
	out, err := command.CombinedOutput()
	if err != nil {
		f.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Commit commits everything, and returns the commit's hash.
func (f Folder) Commit(message string) string {
	f.Git("add", "-A")
	f.Git("commit", "--allow-empty", "-m", message)
	return f.Git("rev-parse", "HEAD")
}

// GoldenSection is Golden for the part of a document between <!-- name --> and <!-- /name -->.
func GoldenSection(t testing.TB, file, name, text string) {
	t.Helper()
	opening, closing := "<!-- "+name+" -->\n", "<!-- /"+name+" -->"
	before, rest, _ := strings.Cut(string(Must(os.ReadFile(file))), opening)
	_, after, found := strings.Cut(rest, closing)
	if !found {
		t.Fatalf("%s has no section marked %s", file, opening)
	}
	Golden(t, file, before+opening+text+closing+after)
}
