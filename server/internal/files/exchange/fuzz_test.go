package exchange

import (
	"bytes"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

// An entry that is opened in a tab and saved untouched must not change.
func FuzzFrontMatterRoundTrip(f *testing.F) {
	f.Add("Title: with # marks", "/app/[id]", "**/*.{ts,tsx}", "Line one\n---\nkey: two", "---\nnot: front matter\n---\n")
	f.Fuzz(func(t *testing.T, title, path, glob, description, content string) {
		fields, err := knowledge.Fields{
			Kind: knowledge.Rule, Title: title, NodePath: knowledge.Path(path), Globs: []string{glob},
			RelatedPaths: knowledge.AsPaths([]string{path}), Description: description, Content: content,
		}.Clean()
		if err != nil {
			return
		}
		read, faults := ParseDocument(Render(fields), fields)
		Equal(t, faults, nil)
		Equal(t, Must(read.Clean()), fields)
	})
}

func FuzzTypedFrontMatter(f *testing.F) {
	f.Add("title: Bug #12\nnode_path: /src # here\nglobs: [*.ts, 'a b']\nrelated_paths:\n  - /a\ndescription: |\n  Two\n  lines\n")
	f.Fuzz(func(t *testing.T, header string) {
		text := "---\n" + header + "---\nBody."
		_, faults := ParseDocument(text, typedBase)
		for _, fault := range faults {
			Equal(t, 0 <= fault.Key.Start && fault.Key.Start <= fault.Key.End && fault.Key.End <= len(text), true)
		}
	})
}

func readAll(lines string) (Export, error) {
	var batch Batch
	if err := batch.AddJSONLines("lines", strings.NewReader(lines)); err != nil {
		return Export{}, err
	}
	export := Export{Tombstones: batch.Tombstones}
	for record, err := range batch.Records {
		export.Records = append(export.Records, Must(record, err))
	}
	return export, nil
}

func FuzzJSONLines(f *testing.F) {
	f.Add(header + `{"kind":"rule","title":"T","content":"C","globs":["*.ts"],` +
		`"origin":{"file":"a.md"},"updated_at":"2026-01-01T00:00:00Z"}` + "\n" + `{"purged":{"id":"a"}}`)
	f.Add(`{"id":"a","kind":"memory","title":"T","content":"C","refreshes":[{"status":"pending","kind":"drift","reason":"R"}],` +
		`"versions":[{"id":"a","version":1,"version_id":"v","action":"create","kind":"memory","title":"T","content":"C"}]}`)
	f.Fuzz(func(t *testing.T, lines string) {
		first, err := readAll(lines)
		if err != nil {
			Equal(t, knowledge.CodeOf(err) == knowledge.Internal, false)
			return
		}
		for i := range first.Records {
			if first.Records[i].Clean() != nil {
				return
			}
		}
		var written, again bytes.Buffer
		OK(t, first.writeLines(&written))
		second := Must(readAll(written.String()))
		for i := range second.Records {
			OK(t, second.Records[i].Clean())
		}
		OK(t, second.writeLines(&again))
		Equal(t, again.String(), written.String())
	})
}
