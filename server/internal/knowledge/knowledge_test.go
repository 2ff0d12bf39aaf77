package knowledge_test

import (
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func TestPathSpellings(t *testing.T) {
	for raw, want := range map[string]string{
		"": "/", ".": "/", "/": "/", "apps/web/": "/apps/web", "./apps/web": "/apps/web", `apps\web`: "/apps/web",
		"//apps//x/../web": "/apps/web", "app/[id]": "/app/[id]", "..config": "/..config",
	} {
		Equal(t, Must(knowledge.CleanPath(raw)), knowledge.Path(want))
	}
	for _, raw := range []string{"..", "/../x", `a\..\..\b`, "C:/repo", "https://example.com/a", "a\x00b", "a\nb", "\xff"} {
		_, err := knowledge.CleanPath(raw)
		Refused(t, err, knowledge.InvalidArgs)
	}
}

func TestContentEdits(t *testing.T) {
	const content = "# A\n\none one\n\n```\n# B\n```\n\n## B\n\ntwo\n\n### C\n\nthree\n\n## D\n\nfour"
	apply := func(edit knowledge.ContentEdit) (string, error) {
		fields, err := knowledge.Patch{ContentEdit: &edit}.Apply(knowledge.Fields{Kind: knowledge.Memory, Title: "T", Content: content})
		return fields.Content, err
	}
	Equal(t, Must(apply(knowledge.ContentEdit{Op: knowledge.Append, Text: "five"})), content+"\nfive")
	Equal(t, Must(apply(knowledge.ContentEdit{Op: knowledge.Prepend, Text: "zero"})), "zero\n"+content)
	Equal(t, Must(apply(knowledge.ContentEdit{Op: knowledge.StrReplace, Find: "\n\nfour", Replace: new("")})), content[:len(content)-6])
	Equal(t, Must(apply(knowledge.ContentEdit{Op: knowledge.ReplaceSection, Heading: "## b", Body: new("new")})),
		"# A\n\none one\n\n```\n# B\n```\n\n## B\n\nnew\n\n## D\n\nfour")

	for says, edit := range map[string]knowledge.ContentEdit{
		"more than once":     {Op: knowledge.StrReplace, Find: "one", Replace: new("1")},
		"not in the content": {Op: knowledge.StrReplace, Find: "nine", Replace: new("9")},
		"no heading":         {Op: knowledge.ReplaceSection, Heading: "E", Body: new("x")},
		"with its fields":    {Op: knowledge.StrReplace, Find: "two"},
	} {
		_, err := apply(edit)
		Refused(t, err, knowledge.InvalidArgs, says)
	}
}

func TestLineageEndsEvenForAPathThatWasNotCleaned(t *testing.T) {
	Equal(t, knowledge.Path("/a/b").Lineage(), []knowledge.Path{"/a/b", "/a", "/"})
	Equal(t, knowledge.Path("a/b").Lineage(), []knowledge.Path{"a/b", "a"})
	Equal(t, knowledge.Path("").Lineage(), []knowledge.Path{""})
}
