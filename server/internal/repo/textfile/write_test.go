package textfile

import (
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func TestARewriteKeepsHowTheFileWasSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string { return Must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)) }
	}
	for name, save := range map[string]func(string) string{
		"plain":     func(text string) string { return text },
		"marked":    func(text string) string { return utf8Mark + text },
		"CRLF":      func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":        func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"UTF-16 LE": utf16(unicode.LittleEndian),
		"UTF-16 BE": utf16(unicode.BigEndian),
	} {
		t.Run(name, func(t *testing.T) {
			folder := NewFolder(t)
			folder.Write("a.md", save("Işık\nold\n"))
			read := Must(Read(folder.Path("a.md"))).Content
			OK(t, At(folder.Path("a.md"), Shared).Rewrite(t.Context(), read, KeepLineEnds(read, "Işık\nnew\nmore\n")))
			Equal(t, folder.Read("a.md"), save("Işık\nnew\nmore\n"))
			Equal(t, len(Must(os.ReadDir(folder.Dir))), 1)
		})
	}
}

func TestARewriteKeepsTheModeAndTheLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("modes and links are Unix's")
	}
	folder := NewFolder(t)
	folder.Write("real.md", "one")
	OK(t, os.Chmod(folder.Path("real.md"), 0o666))
	OK(t, os.Symlink("real.md", folder.Path("soft.md")))
	OK(t, At(folder.Path("soft.md"), Private).Rewrite(t.Context(), "one", "two, longer"))
	Equal(t, []string{folder.Read("real.md"), Must(os.Readlink(folder.Path("soft.md")))}, []string{"two, longer", "real.md"})
	Equal(t, Must(os.Stat(folder.Path("real.md"))).Mode().Perm(), 0o666)

	OK(t, os.Link(folder.Path("real.md"), folder.Path("hard.md")))
	OK(t, At(folder.Path("real.md"), Private).Rewrite(t.Context(), "two, longer", "three"))
	Equal(t, folder.Read("hard.md"), "three")
}

func TestARefusedWriteChangesNothing(t *testing.T) {
	ctx, folder := t.Context(), NewFolder(t)
	file := At(folder.Path("a.md"), Shared)
	folder.Write("a.md", "theirs")
	Refused(t, file.Rewrite(ctx, "what was read", "mine"), knowledge.Conflict, "has changed")
	Refused(t, file.Remove(ctx, "what was read"), knowledge.Conflict)
	Refused(t, file.Update(ctx, func(string) (string, error) {
		folder.Write("a.md", "saved meanwhile")
		return "mine", nil
	}), knowledge.Conflict)
	Refused(t, file.Replace(ctx, func(draft io.Writer) error {
		Must(io.WriteString(draft, "half"))
		return errors.New("disk full")
	}), knowledge.PermissionDenied, "disk full")
	OK(t, os.Chmod(file.Location, 0o444))
	Refused(t, file.Rewrite(ctx, "saved meanwhile", "mine"), knowledge.PermissionDenied, "read-only")
	Equal(t, []any{folder.Read("a.md"), len(Must(os.ReadDir(folder.Dir)))}, []any{"saved meanwhile", 1})

	folder.Write("latin1.md", "caf\xE9")
	Refused(t, At(folder.Path("latin1.md"), Shared).Rewrite(ctx, "", "mine"), knowledge.InvalidArgs, "Save it as UTF-8")
}

func TestWritersAtOnceAllLand(t *testing.T) {
	folder := NewFolder(t)
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			addOne := func(current string) (string, error) { return current + "x", nil }
			if err := At(folder.Path("a.md"), Shared).Update(t.Context(), addOne); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	Equal(t, folder.Read("a.md"), strings.Repeat("x", 20))
}

func TestWhatAKilledWriteLeftDoesNotBlockTheNext(t *testing.T) {
	folder := NewFolder(t)
	folder.Write(".a.md"+lockSuffix, "")
	folder.Write(".a.md"+draftSuffix, "half")
	OK(t, At(folder.Path("a.md"), Shared).Rewrite(t.Context(), "", "whole"))
	Equal(t, []any{folder.Read("a.md"), len(Must(os.ReadDir(folder.Dir)))}, []any{"whole", 1})
}

func TestNoWriteTakesAFilePastItsLimitInItsOwnEncoding(t *testing.T) {
	const markedAsUTF16 = "\xFF\xFEa\x00"
	ctx, folder := t.Context(), NewFolder(t)
	file := File{Location: folder.Path("a.md"), Name: "a.md", NewMode: Shared, HasLimit: true}
	fits := strings.Repeat("x", MaxFileBytes/2-1)
	Refused(t, file.Create(ctx, []byte(markedAsUTF16), fits+"x"), knowledge.TooLarge, "4 MiB")
	OK(t, file.Create(ctx, []byte(markedAsUTF16), "a"))
	Refused(t, file.Rewrite(ctx, "a", fits+"x"), knowledge.TooLarge, "4 MiB")
	Equal(t, folder.Read("a.md"), markedAsUTF16)
	OK(t, file.Rewrite(ctx, "a", fits))
	Equal(t, len(Must(Read(file.Location)).Content), len(fits))
}
