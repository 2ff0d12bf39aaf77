package evidence

import (
	"path/filepath"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

// IsIgnored reports whether git would ignore a path, whether or not it exists.
func (v *View) IsIgnored(file knowledge.Path, isDir bool) bool {
	if v.isBehindLink(file) {
		return false
	}
	question := []string{"ignored", string(file), v.stamp(filepath.Join(v.checkout.CommonDir, "info", "exclude"))}
	for _, folder := range file.Dir().Lineage() {
		question = append(question, v.stamp(v.checkout.File(folder.Join(".gitignore"))))
	}
	return v.rememberIf(func() bool {
		asked := nameToAsk(Known{Path: file, IsDir: isDir})
		if _, isAnswered := v.ignored[asked]; !isAnswered {
			v.askIgnored(asked)
		}
		return v.ignored[asked]
	}, question...)
}

// ExpectGone names the paths that IsGone is likely to be asked about, so that git is run once for them all.
// With a warm cache list is never called.
func (v *View) ExpectGone(list func() []Known) { v.expected = list }

func (v *View) askIgnored(name string) {
	names := []string{name}
	if list := v.expected; list != nil {
		v.expected = nil
		for _, known := range list() {
			if !v.isBehindLink(known.Path) && !v.isInSubmodule(known.Path) {
				names = append(names, nameToAsk(known))
			}
		}
	}
	input := strings.Join(names, "\x00") + "\x00"
	out, err := v.checkout.GitWithInput(v.ctx, input, "-c", "core.excludesFile=", "check-ignore", "--no-index", "--stdin", "-z")
	if err != nil && checkout.ExitCode(err) != 1 {
		v.failed(err)
		return
	}
	for _, name := range names {
		v.ignored[name] = false
	}
	for name := range strings.SplitSeq(out, "\x00") {
		v.ignored[name] = true
	}
}

// nameToAsk makes a folder count as ignored when all that is in it is, as with dist/*.
func nameToAsk(known Known) string {
	if known.IsDir {
		return "." + string(known.Path) + "/any-file"
	}
	return "." + string(known.Path)
}

// isBehindLink reports whether git would refuse to look at a path. Nothing there is ignored.
func (v *View) isBehindLink(file knowledge.Path) bool {
	folder, _ := v.checkout.Follow(file.Dir())
	return folder != file.Dir()
}
