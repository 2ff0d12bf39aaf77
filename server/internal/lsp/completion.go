package lsp

import (
	"context"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/text/markdown"
)

var keyMeanings = map[string]string{
	"title":         "A short name",
	"node_path":     "The folder or file where it applies, and below",
	"globs":         "Only files that match, from the root",
	"related_paths": "Further places where it applies",
	"priority":      "How firmly the rule comes first",
	"activation":    "Whether assistants get its text unasked",
	"description":   "When to use it",
}

// Completion implements protocol.Server. In an entry's front matter it offers the keys, their values, and paths.
func (s *Server) Completion(ctx context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	items := protocol.CompletionItemSlice{}
	d, err := s.openDocument(ctx, params.TextDocument.URI)
	if d == nil || d.ref.ID == "" || err != nil {
		return items, err
	}
	cursor := offsetOf(d.text, params.Position)
	keys, bodyStart := markdown.ParseKeys(d.text)
	lineStart := markdown.LineStart(d.text, cursor)
	if lineStart == 0 || markdown.LineEnd(d.text, lineStart) >= bodyStart {
		return items, nil
	}
	typed := d.text[lineStart:cursor]
	word := typed[strings.LastIndexAny(typed, ` :[,"'`)+1:]
	offer := func(label, text, detail string, kind protocol.CompletionItemKind, replaced int) {
		items = append(items, protocol.CompletionItem{
			Label: label, Kind: kind, Detail: protocol.NewOptional(detail),
			TextEdit: &protocol.TextEdit{Range: rangeOf(d.text, cursor-replaced, cursor), NewText: text},
		})
	}
	if word == typed {
		entry, err := api.GetEntry.Call(ctx, d.caller.Workspace, api.GetEntryParams{ID: d.ref.ID})
		for _, name := range exchange.DocumentKeys {
			if keys.Get(name).Name == "" && (name != "priority" || entry.Kind == knowledge.Rule) {
				offer(name, name+": ", keyMeanings[name], protocol.CompletionItemKindProperty, len(word))
			}
		}
		return items, unlessAbsent(err)
	}
	at := slices.IndexFunc(keys, func(key markdown.Key) bool { return key.Start <= cursor && cursor < key.End })
	if at < 0 {
		return items, nil
	}
	switch name := keys[at].Name; name {
	case "priority", "activation":
		for _, value := range map[string][]string{"priority": knowledge.High.Values(), "activation": knowledge.Auto.Values()}[name] {
			offer(value, value, keyMeanings[name], protocol.CompletionItemKindEnumMember, len(word))
		}
	case "node_path", "related_paths", "globs":
		folder := word[:strings.LastIndexByte(word, '/')+1]
		for _, child := range d.childrenOf(folder) {
			kind := protocol.CompletionItemKindFile
			if child.IsDir() {
				kind = protocol.CompletionItemKindFolder
			}
			offer(child.Name(), child.Name(), "", kind, len(word)-len(folder))
		}
	}
	return items, nil
}

// childrenOf lists a folder of the checkout. One that is not there, or is outside it, has nothing to offer.
func (d *document) childrenOf(folder string) []os.DirEntry {
	cleaned, err := knowledge.CleanPath(folder)
	if _, isAllowed := d.caller.Checkout.Follow(cleaned); err != nil || !isAllowed {
		return nil
	}
	children, _ := os.ReadDir(d.caller.Checkout.File(cleaned))
	return slices.DeleteFunc(children, func(child os.DirEntry) bool { return child.Name() == ".git" })
}
