package ecosystem

import (
	"slices"
	"strings"
	"testing"
)

// What each format and runner means is tested with invented repositories, in check/drift.

func FuzzAnyTextIsReadOrRefused(f *testing.F) {
	for _, seed := range []string{
		"", "{", `{"scripts": 1, "name": [], "dependencies": {"a": null}}`, "[tools]\nnode = 1\n[tasks]\na = 2\n",
		"tasks: [1]\nincludes: {a: 2}\n", "<project><modules><module/></modules></project>",
		"a b: c\n\td\ninclude $(X) *.mk\n", "[testenv:{a,b]\n", "-f a=b -e x,y :a: -pl :",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range append([]*Format{Markdown}, formats...) {
			clean, saved := format.Parse(text), format.Parse("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
			if !strings.ContainsAny(text, "\r\ufeff") && !slices.Equal(clean.PackageNames(), saved.PackageNames()) {
				t.Errorf("%v reads other packages when it is saved on Windows", format.Names)
			}
		}
		for _, program := range Programs() {
			line := program + " " + text
			call, _ := ReadCall(Word{End: len(line), Value: line}.split(" "), "")
			for _, word := range append(call.Targets, call.Packages...) {
				if word.Start > word.End || word.End > len(line) {
					t.Errorf("%q has a word at %d-%d", line, word.Start, word.End)
				}
			}
		}
	})
}
