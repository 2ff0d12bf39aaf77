package drift

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/drift/claims"
	"freshet/server/internal/evidence"
	"freshet/server/internal/knowledge"
)

// VersionDrift is a version that a manifest had, and has left behind.
const VersionDrift FindingKind = "version_drift"

var versionChecker = Checker{Kinds: []FindingKind{VersionDrift}, Cost: ReadsManifests, Check: checkVersions}

// ownVersion is the name in a claim about the project itself, as in "Version: 1.4".
const ownVersion = "version"

var (
	// aliases has the name in a manifest for some names in prose.
	aliases = map[string]string{
		"node.js": "node", "nodejs": "node", "golang": "go", "tailwind": "tailwindcss", "css": "tailwindcss",
		"rustc": "rust", "msrv": "rust", "angular": "@angular/core", "remix": "@remix-run/react",
	}
	// These make their large steps in the second number.
	steppedByMinor = []string{"go", "python", "rust", "ruby", "typescript"}
)

func checkVersions(p *Pass) {
	for _, d := range p.Documents {
		for _, claim := range d.Versions {
			p.Judge(d, func() []Finding { return checkVersion(p.View, d, claim) })
		}
	}
}

// checkVersion compares a claim with the nearest folder that declares the dependency, or else with the packages below the text.
func checkVersion(view *evidence.View, d *Document, claim claims.Version) []Finding {
	for _, folder := range d.bases() {
		files := slices.DeleteFunc(filesIn([]knowledge.Path{folder}, evidence.VersionFiles), func(file knowledge.Path) bool {
			name, _ := requirementOf(claim, view.Manifest(file))
			return name == ""
		})
		if len(files) > 0 {
			return checkVersionIn(view, d, claim, files)
		}
	}
	var below []knowledge.Path
	for _, name := range spellingsOf(claim) {
		for _, file := range view.ManifestsWith(name) {
			if found, _ := requirementOf(claim, view.ManifestIfValid(file)); found != "" && d.scope.Covers(file) {
				below = append(below, file)
			}
		}
	}
	return checkVersionIn(view, d, claim, below)
}

// Each manifest's past costs a run of git, and packages mostly move on together.
const maxManifestsTraced = 4

// checkVersionIn lets a claim stand if any of some manifests agrees.
func checkVersionIn(view *evidence.View, d *Document, claim claims.Version, files []knowledge.Path) []Finding {
	var disagreeing []knowledge.Path
	for _, file := range files {
		_, requirement := requirementOf(claim, view.Manifest(file))
		switch {
		case !agrees(claim, requirement, len(claim.Numbers)):
			disagreeing = append(disagreeing, file)
		case isExact(claim) && strings.Contains(requirement, ">") && !slices.Equal(claims.ParseNumbers(requirement), claim.Numbers):
			// That a floor allows one exact release does not make it the one that is pinned beside it.
		default:
			return nil
		}
	}
	for _, file := range disagreeing[:min(len(disagreeing), maxManifestsTraced)] {
		if f, ok := versionFinding(view, d, claim, file); ok {
			return []Finding{f}
		}
	}
	return nil
}

// isExact reports whether a claim names one release, as 20.11.1 does.
func isExact(claim claims.Version) bool {
	return len(claim.Numbers) == 3 && !claim.IsMinimum && claim.UpTo == nil
}

// spellingsOf lists what a manifest may call a claim's dependency.
func spellingsOf(claim claims.Version) []string {
	return slices.Compact([]string{claim.Name, cmp.Or(aliases[claim.Name], claim.Name), strings.TrimSuffix(claim.Name, ".js")})
}

// versionFinding needs the manifest to have once said what the text says: that shows that the number is this dependency's version.
func versionFinding(view *evidence.View, d *Document, claim claims.Version, file knowledge.Path) (Finding, bool) {
	name, requirement := requirementOf(claim, view.Manifest(file))
	commit, had := view.LostIn(file, claim.Written, func(past *evidence.Manifest) bool {
		_, then := requirementOf(claim, past)
		was := claims.ParseNumbers(then)
		depth := min(len(was), len(claim.Numbers))
		return depth > 0 && slices.Equal(was[:depth], claim.Numbers[:depth])
	})
	if !had {
		return Finding{}, false
	}
	words := d.WordingAround(claim.Start, claim.Start+len(claim.Written))
	code, _ := d.CodeAt(claim.Start)
	isIllustration := code.IsBlock && d.IsIllustration(code)
	isMeant := !words.IsAboutAnotherVersion() && !words.SaysItIsGone() && !d.isForOtherProjects() && !isIllustration
	isLargeStep := !agrees(claim, requirement, largeStep(claim, name))
	// A text that copies a pin to its last number is meant to follow it, though few trouble to for a patch.
	isPinned := isExact(claim) && !strings.ContainsAny(requirement, "^~><*") && !agrees(claim, requirement, 2)
	// With no name before it, the number may be the version of anything.
	isMeant = isMeant && (claim.Name != ownVersion || words.SaysItIsCurrent())
	said := strings.NewReplacer("*", "", "`", "").Replace(claim.Written)
	f := Finding{
		Kind: VersionDrift, Confidence: sureIf(isMeant && (isLargeStep || isPinned)), Ref: claim.Written, Start: claim.Start,
		Message:  fmt.Sprintf("The text says %s, but %s has %s %s. It moved on%s.", said, file.Rel(), name, requirement, inCommit(commit)),
		evidence: string(file) + strconv.Itoa(claims.ParseNumbers(requirement)[0]),
	}
	f.causedBy(commit)
	return f, true
}

// requirementOf finds a claim's dependency in a manifest: by name, as Next.js is next, as the package itself,
// or as the end of a Go module's path.
func requirementOf(claim claims.Version, m *evidence.Manifest) (name, requirement string) {
	if m == nil {
		return "", ""
	}
	for _, name := range spellingsOf(claim) {
		if len(claims.ParseNumbers(m.Versions[name])) > 0 {
			return name, m.Versions[name]
		}
	}
	isOwn := claim.Name == m.Name || claim.Name == ownVersion
	if isOwn && len(claim.Numbers) > 1 && len(claims.ParseNumbers(m.Version)) > 0 {
		return ownVersion, m.Version
	}
	for module, version := range m.Versions {
		isModule := strings.Contains(module, ".") && strings.Contains(module, "/")
		if isModule && len(claims.ParseNumbers(version)) > 0 && path.Base(module) == claim.Name && (name == "" || module < name) {
			name, requirement = module, version
		}
	}
	return name, requirement
}

// agrees reports whether a requirement bears a claim out, as far as the first depth numbers go.
func agrees(claim claims.Version, requirement string, depth int) bool {
	return slices.ContainsFunc(strings.Split(requirement, "||"), func(alternative string) bool {
		required := claims.ParseNumbers(alternative)
		depth := min(depth, len(required), len(claim.Numbers))
		order := slices.Compare(claim.Numbers[:depth], required[:depth])
		isFloor := strings.Contains(alternative, ">")
		if last := min(len(claim.UpTo), len(required)); last > 0 && !isFloor && order < 0 {
			return slices.Compare(required[:last], claim.UpTo[:last]) <= 0
		}
		// "18+" is still true of a project pinned at 20, and a project that needs 18 or later may well run on 20.
		return order == 0 || (claim.IsMinimum && !isFloor && order < 0) || (isFloor && order > 0)
	})
}

// largeStep is how many numbers make a version that readers would call a different one.
func largeStep(claim claims.Version, name string) int {
	if claim.Numbers[0] == 0 || slices.Contains(steppedByMinor, name) {
		return 2
	}
	return 1
}
