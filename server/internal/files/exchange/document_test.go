package exchange

import (
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func TestADocumentReadsBackAsItsEntry(t *testing.T) {
	for _, title := range []string{
		"Plain", "0123", "a: b # c", `"quoted" 'twice'`, "null", "*star", "[x]", "---", strings.Repeat("word ", 39) + "end",
	} {
		fields := Must(knowledge.Fields{
			Kind: knowledge.Rule, Title: title, Content: "\n---\nkey: value\n---\ntext\r\n", NodePath: "/app/[id]",
			Globs:        []string{"**/*.{ts,tsx}"},
			RelatedPaths: []knowledge.Path{"/a, b"}, Priority: knowledge.High, Activation: knowledge.OnRequest,
			Description: "Two\n---\nlines: " + title,
		}.Clean())
		parsed, faults := ParseDocument(Render(fields), knowledge.Fields{Kind: knowledge.Rule, Title: "Old"})
		Equal(t, len(faults), 0)
		Equal(t, parsed, fields)
	}
}

var typedBase = knowledge.Fields{Kind: knowledge.Rule, Title: "Old", NodePath: "/old", Content: "Old.", Priority: knowledge.Medium}

func TestMistypedFrontMatterIsRefusedAtItsLine(t *testing.T) {
	const top, bottom = "---\ntitle: T\nnode_path: /src\n", "---\n\nBody.\n"
	for text, want := range map[string]string{
		top + "related paths: /lib\n" + bottom:                 `line 4: "related paths: /lib" is not a field`,
		top + "priority high\n" + bottom:                       `line 4: "priority high" is not a field`,
		top + "  priority: high\n" + bottom:                    `line 4: "priority: high" is not a field`,
		top + "description: D\n  priority: high\n" + bottom:    "line 5:",
		top + "globs:\n  - a\n  priority: high\n" + bottom:     "line 6:",
		top + "globs:\n  - a\n    b\n" + bottom:                "line 6:",
		top + "globs: a\n  - b\n" + bottom:                     "line 5:",
		top + "globs: [a]\npriority high\n" + bottom:           "line 5:",
		top + "globs: *.go *.md\n" + bottom:                    "line 4: Put commas",
		top + "related_paths: [/a /b]\n" + bottom:              "line 4: Put commas",
		top + "related_paths: /a /b\n" + bottom:                "line 4: Put commas",
		top + "related_paths: [/a, /b\n" + bottom:              "line 4: This list is not closed",
		top + "related_paths: [\"/a, /b]\n" + bottom:           "line 4: The quotes",
		top + "related_paths:\n  - \"/a\n" + bottom:            "line 5: The quotes",
		top + "related_paths: /issue #12\n" + bottom:           "line 4: \"related_paths: /issue #12\" is not a field",
		top + "\nBody.\n":                                      "line 1: The front matter is not closed",
		top + "--\n\nBody.\n":                                  "line 1: The front matter is not closed",
		top + "\nBody.\n\n" + bottom:                           `line 5: "Body." is not a field`,
		top + "\n# Heading\n\n" + bottom:                       `line 5: "# Heading" is not a field`,
		top + "globs:\n  - a\n\n- A point.\n" + bottom:         "line 7:",
		top[1:] + bottom:                                       "line 1: The front matter is not opened",
		top[4:] + bottom:                                       "line 1: The front matter is not opened",
		"x" + top + bottom:                                     "line 1: The front matter is not opened",
		"\n" + top + bottom:                                    "line 2: The front matter is not opened",
		"---title: T\nnode_path: /src\n" + bottom:              "line 1: The front matter is not opened",
		"---\ntitle T\nnode_path: /src\n" + bottom:             `line 2: "title T" is not a field`,
		"---\n  title: T\nnode_path: /src\n" + bottom:          `line 2: "title: T" is not a field`,
		top + "globs: *.ts, *.tsx\n" + bottom:                  `line 4: "*.ts" matches nothing in /src`,
		top + "globs: src/*.ts, web/*.ts\n" + bottom:           `line 4: "web/*.ts" matches nothing in /src`,
		"---\ntitle: T\nnode_path: /a, /b\n" + bottom:          "line 3: The node_path is one place",
		"---\ntitle: \"Open\nnode_path: /\n" + bottom:          "line 2: The quotes",
		top + "description: 'Open\n" + bottom:                  "line 4: The quotes",
		"---\ntitle: T\nnode_path:\n" + bottom:                 "line 3: The node_path is empty",
		"---\ntitle: T\nnode_path: [/a, /b]\n" + bottom:        "line 3: This cannot be read as a list",
		"---\ntitle: T\nnode_path: /apriority: low\n" + bottom: `line 3: "node_path: /apriority: low" is not a field`,
	} {
		_, faults := ParseDocument(text, typedBase)
		if err := FirstFault(text, faults); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, and not %s", text, err, want)
		}
	}
}

func TestATypedTitleIsTheRestOfItsLine(t *testing.T) {
	for _, title := range []string{"Bug #12 again", "Bug # 12", "#12", "Fix: it", "[WIP]", `"Quoted" word`, `"Bug" #12`, "null", "- a"} {
		fields, faults := ParseDocument("---\r\ntitle: "+title+"\r\nnode_path: /\r\n---\r\nBody.", typedBase)
		Equal(t, faults, nil)
		Equal(t, fields.Title, Must(knowledge.CleanLine("title", title)))
	}
}

func TestAListIsTypedInAnyOfItsForms(t *testing.T) {
	for _, list := range []string{
		" *.ts, b", " [*.ts, b]", ` ["*.ts", b] # both`, " [\n  '*.ts',\n  b\n]", "\n  - *.ts\n  # and\n  - b", "\n- '*.ts'\n- b\n",
	} {
		fields, faults := ParseDocument("---\ntitle: T\nglobs:"+list+"\nnode_path: / # here\n---\nBody.", typedBase)
		Equal(t, faults, nil)
		Equal(t, []any{fields.Globs, fields.NodePath}, []any{[]string{"*.ts", "b"}, knowledge.Root})
	}
}

func TestTextWithNoFrontMatterIsTheContent(t *testing.T) {
	for _, text := range []string{"Only text.", "---\nA rule, and another.\n---\n", "Text.\n\ntitle: in an example\n"} {
		fields, faults := ParseDocument(text, typedBase)
		Equal(t, []any{len(faults), fields.Content, fields.NodePath}, []any{0, text, typedBase.NodePath})
	}
}
