package drift

import (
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

// checkVersion compares a claim with the nearest folder that declares the dependency. If any file there agrees, the claim stands.
func checkVersion(view *evidence.View, d *Document, claim claims.Version) []Finding {
	for _, folder := range d.bases() {
		var disagreeing []knowledge.Path
		for _, file := range filesIn([]knowledge.Path{folder}, evidence.VersionFiles) {
			name, requirement := requirementOf(claim, view.Manifest(file))
			if name == "" {
				continue
			}
			if agrees(claim, requirement, len(claim.Numbers)) {
				return nil
			}
			disagreeing = append(disagreeing, file)
		}
		for _, file := range disagreeing {
			if f, ok := versionFinding(view, d, claim, file); ok {
				return []Finding{f}
			}
		}
		if len(disagreeing) > 0 {
			break
		}
	}
	return nil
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
	said := strings.NewReplacer("*", "", "`", "").Replace(claim.Written)
	f := Finding{
		Kind: VersionDrift, Confidence: sureIf(isMeant && isLargeStep), Ref: claim.Written, Start: claim.Start,
		Message:  fmt.Sprintf("The text says %s, but %s has %s %s. It moved on%s.", said, file.Rel(), name, requirement, inCommit(commit)),
		evidence: string(file) + strconv.Itoa(claims.ParseNumbers(requirement)[0]),
	}
	f.causedBy(commit)
	return f, true
}

// requirementOf finds a claim's dependency in a manifest: by name, as Next.js is next, or as the end of a Go module's path.
func requirementOf(claim claims.Version, m *evidence.Manifest) (name, requirement string) {
	if m == nil {
		return "", ""
	}
	for _, name := range []string{claim.Name, aliases[claim.Name], strings.TrimSuffix(claim.Name, ".js")} {
		if len(claims.ParseNumbers(m.Versions[name])) > 0 {
			return name, m.Versions[name]
		}
	}
	for module, version := range m.Versions {
		isModule := strings.Contains(module, ".") && strings.Contains(module, "/")
		if isModule && path.Base(module) == claim.Name && (name == "" || module < name) {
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
