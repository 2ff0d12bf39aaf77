package hook

import "strings"

// parsePatch reads the format of apply_patch. Any other text has no edits.
func parsePatch(patch string) (edits []fileEdit) {
	if !strings.Contains(patch, "*** ") {
		return nil
	}
	var hunk pendingHunk
	var isUpdate bool
	endHunk := func() {
		if len(edits) > 0 {
			last := &edits[len(edits)-1]
			last.changes = append(last.changes, hunk.changes()...)
		}
		hunk = pendingHunk{}
	}
	for line := range strings.Lines(strings.ReplaceAll(patch, "\r\n", "\n")) {
		header, path, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if strings.HasPrefix(header, "*** ") && line[0] != ' ' {
			isUpdate = header == "*** Update File" || header == "*** Move to"
		}
		switch {
		case isUpdate && line[0] == ' ':
			hunk.add(line) // context, even if it reads like a header
		case header == "*** Add File" || header == "*** Delete File":
			endHunk()
			edits = append(edits, fileEdit{path: path, changes: []change{{kind: overwrite}}})
		case header == "*** Update File":
			endHunk()
			edits = append(edits, fileEdit{path: path})
		case header == "*** Move to" && len(edits) > 0:
			edits = append(edits, fileEdit{path: path, movedFrom: edits[len(edits)-1].path})
		case strings.HasPrefix(line, "@@") || strings.HasPrefix(line, "*** "):
			endHunk()
		default:
			hunk.add(line)
		}
	}
	endHunk()
	return edits
}

// pendingHunk is the lines of a hunk so far, as they were and as they are to be.
type pendingHunk struct{ old, new []string }

func (h *pendingHunk) add(line string) {
	switch line[0] {
	case '+':
		h.new = append(h.new, line[1:])
	case '-':
		h.old = append(h.old, line[1:])
	default:
		kept := strings.TrimPrefix(line, " ")
		h.old = append(h.old, kept)
		h.new = append(h.new, kept)
	}
}

func (h *pendingHunk) changes() []change {
	old, replacement := strings.Join(h.old, ""), strings.Join(h.new, "")
	if old == replacement {
		return nil
	}
	return []change{{kind: replaceOnce, old: old, new: replacement}}
}
