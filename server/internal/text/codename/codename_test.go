package codename

import (
	"slices"
	"strings"
	"testing"

	. "freshet/server/internal/testkit"
)

func TestWhichWordsAreNames(t *testing.T) {
	for text, want := range map[string]string{
		"Call getUser(MAX_SIZE), or _private_one.":   "getUser MAX_SIZE _private_one",
		"HTTPServer, but not Server, README or URLs": "HTTPServer",
		"--force --dry-run -x --all ---- well-known": "--force dry-run well-known",
		`from "@shop/db-core/schema"`:                "@shop/db-core db-core",
		"total-itemCount-1 2026-01-02":               "total-itemCount-1 itemCount",
	} {
		var names []string
		for at, name := range In(text) {
			Equal(t, text[at:at+len(name)], name)
			names = append(names, name)
		}
		Equal(t, strings.Join(names, " "), want)
	}
}

func TestARenameMustBePlain(t *testing.T) {
	const before = "export function oldName(a: string) {}\nconst result = oldName(input);\n"
	for after, want := range map[string]string{
		"export function newName(a: string) {}\nconst result = newName(input);\n": "newName",
		"export function newName(a: string) {}\nconst result = twoName(input);\n": "",
		"export function newName(a: number) {}\nconst result = newName(other);\n": "",
		"export function newName(a: string) {}\n":                                 "",
	} {
		Equal(t, RenamedTo("oldName", before, after), want)
	}
	Equal(t, RenamedTo("oldName", strings.Repeat("total = oldName(x)\n", 5), strings.Repeat("total = newName(x)\n", 5)), "newName")
	Equal(t, RenamedTo("oldName", "list = [\n  oldName,\n]", "list = [\n  newName,\n]"), "")
	Equal(t, RenamedTo("oldName", "value = oldName(x) + 1\notherName()", "value = otherName(x) + 1\notherName()"), "")
	Equal(t, RenamedTo("old_suite", `"old_suite": "test_old_suite.py",`, `"new_suite": "test_new_suite.py",`), "")
}

func FuzzNames(f *testing.F) {
	f.Add("@a/b --x-_ __aB_ ---")
	f.Fuzz(func(t *testing.T, text string) {
		for at, name := range In(text) {
			Equal(t, text[at:at+len(name)], name)
			Equal(t, len(Spellings(Words(name))), 5)
		}
	})
}

func TestAWordIsSplitAtItsHumps(t *testing.T) {
	for word, parts := range map[string]string{
		"getUserId": "get User Id", "HTTPServer": "HTTP Server", "getURLs": "get URLs", "HTTPUser": "HTTP User", "utf8Mark": "utf8 Mark",
		"yeniİşÇıktı": "yeni İş Çıktı", "plain": "plain",
	} {
		Equal(t, slices.Collect(CamelParts(word)), strings.Fields(parts))
	}
}
