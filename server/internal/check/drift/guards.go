package drift

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"freshet/server/internal/check/guard"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/repo/textfile"
)

// GuardBroken is a change that adds what a guard forbids.
const GuardBroken FindingKind = "guard_broken"

var guardChecker = Checker{Kinds: []FindingKind{GuardBroken}, Cost: ReadsHistory, Check: checkGuards}

// A minified or generated file may have thousands of matches, and a few say as much.
const mostPerGuardAndFile = 20

func checkGuards(p *Pass) {
	if len(p.Guards) == 0 {
		return
	}
	settings := p.add(knowledge.FromRoot(checkout.ConfigFile), p.SettingsText)
	for _, g := range p.Guards {
		p.Judge(settings, func() []Finding { return checkGuardsGlobs(p.View, g, p.SettingsText) })
	}
	if p.Change == nil {
		return
	}
	var files []evidence.ChangedFile
	isSound := p.View.Try(func() {
		files = slices.DeleteFunc(p.View.FilesOf(*p.Change), func(file evidence.ChangedFile) bool {
			isGuarded := slices.ContainsFunc(p.Guards, func(g guard.Guard) bool { return g.Forbid != "" && g.Covers(file.Path) })
			// The settings name what they forbid.
			return !isGuarded || file.IsRemoved || file.Path == settings.Subject.File
		})
		files = p.View.WithTexts(*p.Change, files)
	})
	if !isSound {
		p.View.AddGap("The guards were not checked, since git could not show the change.")
		return
	}
	for _, file := range files {
		if file.IsTooLarge {
			p.View.AddGap(file.Path.Rel() + " is over 4 MiB, so its guards were not checked.")
		}
		if broken := brokenBy(file, p.Guards); len(broken) > 0 {
			d := p.add(file.Path, textfile.UnixLines(file.After))
			for _, f := range broken {
				p.findings[d] = append(p.findings[d], masked(f.place(d)))
			}
		}
	}
}

// masked hides what a guard matched, which may be a key, but for the start that its pattern spells out. The id is of the whole match.
func masked(f Finding) Finding {
	pattern, shown := strings.ReplaceAll(f.evidence, `\`, ""), 0
	for i, r := range f.Ref {
		end := i + utf8.RuneLen(r)
		if !strings.Contains(pattern, f.Ref[:end]) {
			break
		}
		shown = end
	}
	f.Ref = f.Ref[:shown] + strings.Repeat("*", utf8.RuneCountInString(f.Ref[shown:]))
	f.LineText = f.Ref // the rest of the line may have another
	f.Text = f.Ref
	f.Message = fmt.Sprintf("A guard forbids %s here: %s", knowledge.Quote(f.Ref), f.Message)
	return f
}

func brokenBy(file evidence.ChangedFile, guards []guard.Guard) (findings []Finding) {
	for _, g := range guards {
		if !g.Covers(file.Path) {
			continue
		}
		after := textfile.UnixLines(file.After)
		added := g.Added(file.Before, after)
		for _, match := range added[:min(len(added), mostPerGuardAndFile)] {
			ref, _, _ := strings.Cut(after[match.Start:match.End], "\n")
			findings = append(findings, Finding{
				Kind: GuardBroken, Ref: ref, Start: match.Start, evidence: g.Forbid, IsOfTheChange: true,
				Message: g.Message,
			})
		}
	}
	return findings
}

func checkGuardsGlobs(view *evidence.View, g guard.Guard, settings string) (findings []Finding) {
	var globs []string
	for _, glob := range g.Globs {
		// A guard may name a folder.
		if known, ok := view.Lookup(knowledge.FromRoot(glob)); ok && known.IsDir {
			glob += "/**"
		}
		globs = append(globs, glob)
	}
	empty := emptiedGlobs(view, globs)
	for i, glob := range globs {
		f, isEmpty := empty[glob]
		if !isEmpty {
			continue
		}
		at := strings.Index(settings, `"`+glob+`"`)
		if at < 0 {
			// It is written in another way, which a fix could not keep.
			f.Replacement = ""
			f.Ref = strings.TrimSuffix(g.Globs[i], "/**")
			at = max(0, strings.Index(settings, f.Ref)) - 1
		}
		f.Start = at + 1
		f.Message = "A guard has stopped holding. " + f.Message
		findings = append(findings, f)
	}
	return findings
}
