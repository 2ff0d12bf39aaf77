package drift

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/ecosystem"
)

// VersionDrift is a version that a manifest had, and has left behind.
const VersionDrift FindingKind = "version_drift"

var versionChecker = Checker{Kinds: []FindingKind{VersionDrift}, Cost: ReadsManifests, Check: checkVersions}

// ownVersion is the name in a mention about the project itself, as in "Version: 1.4".
const ownVersion = "version"

// versionFiles are the manifests that are looked for in each folder. Those with names of their own are found by the packages in them.
var versionFiles = slices.DeleteFunc(ecosystem.FilesWith(ecosystem.Versions), func(name string) bool { return name[0] == '*' })

func checkVersions(p *Pass) {
	for _, d := range p.Documents {
		for _, mention := range d.Versions {
			p.JudgeAt(d, mention.Start, func() []Finding { return checkVersion(p.View, d, mention) })
		}
	}
}

// checkVersion compares a mention with the nearest folder that declares the dependency, or else with the packages below the text.
func checkVersion(view *evidence.View, d *Document, mention mentions.Version) []Finding {
	for _, folder := range d.bases() {
		files := slices.DeleteFunc(filesIn([]knowledge.Path{folder}, versionFiles), func(file knowledge.Path) bool {
			name, _ := requirementOf(mention, view.Manifest(evidence.ManifestAt(file)))
			return name == ""
		})
		if len(files) > 0 {
			return checkVersionIn(view, d, mention, files)
		}
	}
	var below []knowledge.Path
	for _, name := range ecosystem.Spellings(mention.Name) {
		for _, file := range view.ManifestsWith(name) {
			if found, _ := requirementOf(mention, view.ManifestIfValid(evidence.ManifestAt(file))); found != "" && d.scope.Covers(file) {
				below = append(below, file)
			}
		}
	}
	return checkVersionIn(view, d, mention, below)
}

// Each manifest's past costs a run of git, and packages mostly move on together.
const maxManifestsTraced = 4

// checkVersionIn lets a mention stand if any of some manifests agrees.
func checkVersionIn(view *evidence.View, d *Document, mention mentions.Version, files []knowledge.Path) []Finding {
	var disagreeing []knowledge.Path
	for _, file := range files {
		_, requirement := requirementOf(mention, view.Manifest(evidence.ManifestAt(file)))
		switch {
		case !agrees(mention, requirement, len(mention.Numbers)):
			disagreeing = append(disagreeing, file)
		case isExact(mention) && strings.Contains(requirement, ">") && !slices.Equal(mentions.ParseNumbers(requirement), mention.Numbers):
			// That a floor allows one exact release does not make it the one that is pinned beside it.
		default:
			return nil
		}
	}
	for _, file := range disagreeing[:min(len(disagreeing), maxManifestsTraced)] {
		if f, ok := versionFinding(view, d, mention, file); ok {
			return []Finding{f}
		}
	}
	return nil
}

// isExact reports whether a mention names one release, as 20.11.1 does.
func isExact(mention mentions.Version) bool {
	return len(mention.Numbers) == 3 && !mention.IsMinimum && mention.UpTo == nil
}

// versionFinding needs the manifest to have once said what the text says: that shows that the number is this dependency's version.
func versionFinding(view *evidence.View, d *Document, mention mentions.Version, file knowledge.Path) (Finding, bool) {
	name, requirement := requirementOf(mention, view.Manifest(evidence.ManifestAt(file)))
	commit, had := view.LostIn(evidence.ManifestAt(file), "", mention.Written, func(past *ecosystem.Manifest) bool {
		_, then := requirementOf(mention, past)
		return slices.ContainsFunc(strings.Split(then, "||"), func(alternative string) bool {
			was := mentions.ParseNumbers(alternative)
			depth := min(len(was), len(mention.Numbers))
			return depth > 0 && slices.Equal(was[:depth], mention.Numbers[:depth])
		})
	})
	if !had {
		return Finding{}, false
	}
	said := strings.NewReplacer("*", "", "`", "").Replace(mention.Written)
	f := Finding{
		Kind: VersionDrift, Ref: mention.Written, Start: mention.Start,
		Message:  fmt.Sprintf("The text says %s, but %s has %s %s. It moved on%s.", said, file.Rel(), name, requirement, inCommit(commit)),
		evidence: string(file) + strconv.Itoa(mentions.ParseNumbers(requirement)[0]),
	}
	f.causedBy(commit)
	l := lapseOf(view, d, f)
	f.Doubt = cmp.Or(versionDoubts.about(leftVersion{l, mention, name, requirement}), meantDoubts.about(l))
	return f, true
}

type leftVersion struct {
	lapse
	mention           mentions.Version
	name, requirement string
}

var versionDoubts = doubts[leftVersion]{
	{OfOtherVersion, func(v leftVersion) bool { return v.words.IsAboutAnotherVersion() }},
	{IsExample, func(v leftVersion) bool {
		code, _ := v.d.CodeAt(v.Start)
		return v.words.IsAnExample() || (code.IsBlock && (v.name == ownVersion || v.d.IsIllustration(code)))
	}},
	// With no name before it, the number may be the version of anything.
	{IsLoose, func(v leftVersion) bool { return v.mention.Name == ownVersion && !v.words.SaysItIsCurrent() }},
	// Whoever names a version long after the project left it most often means that one, as in "the layout of Laravel 10".
	{WrittenLater, leftVersion.isLater},
	{IsSmallStep, func(v leftVersion) bool {
		// A text that copies a pin to its last number is meant to follow it, though few trouble to for a patch.
		isPinned := isExact(v.mention) && !strings.ContainsAny(v.requirement, "^~><*") && !agrees(v.mention, v.requirement, 2)
		return !isPinned && agrees(v.mention, v.requirement, largeStep(v.mention, v.name))
	}},
}

// requirementOf finds a mention's dependency in a manifest: by name, as Next.js is next, as the package itself,
// or as the end of a Go module's path.
func requirementOf(mention mentions.Version, m *ecosystem.Manifest) (name, requirement string) {
	if m == nil {
		return "", ""
	}
	for _, spelling := range ecosystem.Spellings(mention.Name) {
		if name, requirement := m.Requirement(spelling); requirement != "" && len(mentions.ParseNumbers(requirement)) > 0 {
			return name, requirement
		}
	}
	isOwn := mention.Name == m.Name || mention.Name == ownVersion
	if isOwn && len(mention.Numbers) > 1 && len(mentions.ParseNumbers(m.Version)) > 0 {
		return ownVersion, m.Version
	}
	return "", ""
}

// agrees reports whether a requirement bears a mention out, as far as the first depth numbers go.
func agrees(mention mentions.Version, requirement string, depth int) bool {
	return slices.ContainsFunc(strings.Split(requirement, "||"), func(alternative string) bool {
		required := mentions.ParseNumbers(alternative)
		depth := min(depth, len(required), len(mention.Numbers))
		order := slices.Compare(mention.Numbers[:depth], required[:depth])
		isFloor := strings.Contains(alternative, ">")
		if last := min(len(mention.UpTo), len(required)); last > 0 && !isFloor && order < 0 {
			return slices.Compare(required[:last], mention.UpTo[:last]) <= 0
		}
		// "18+" is still true of a project pinned at 20, and a project that needs 18 or later may well run on 20.
		return order == 0 || (mention.IsMinimum && !isFloor && order < 0) || (isFloor && order > 0)
	})
}

// largeStep is how many numbers make a version that readers would call a different one.
func largeStep(mention mentions.Version, name string) int {
	if mention.Numbers[0] == 0 || ecosystem.IsSteppedByMinor(name) {
		return 2
	}
	return 1
}
