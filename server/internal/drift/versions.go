package drift

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/evidence"
	"freshet/server/internal/lazy"
	"freshet/server/internal/markdown"
)

// versionClaim is words such as "React 18", "Node.js 20+" or `zod@3.22`.
type versionClaim struct {
	start   int
	written string
	// name is in lower case, as a manifest might have it.
	name    string
	numbers []int
	// isMinimum is set for "18+" and ">= 18".
	isMinimum bool
}

var (
	versionWords = lazy.Regexp("(?i)(@?[a-z][\\w./-]*[a-z0-9])[*`]*(?::[*`]*)?(?:@|[ \\t]*(==|>=|≥)[ \\t]*|[ \\t]+\\(?(?:version[ \\t]+)?)[*`]*(>=[ \\t]*)?[v^~]?" +
		"(\\d{1,3}(?:\\.\\d+){0,2})(?:\\.x)?(\\+|[*`]* or (?:later|newer|higher|above))?")
	// What follows shows that the number counts something.
	notAVersion = lazy.Regexp(`^(?:[\w%/]|[.,:-]\d|\s+(?:times|files?|tests?|components?|packages?|routes?|ms|seconds?|minutes?|items?|errors?|levels?)\b)`)
	numbers     = lazy.Regexp(`\d+(?:\.\d+){0,2}`)
	// A text about another version than the one in use.
	otherVersion = lazy.Regexp(`(?i)\b(since|from|before|after|until|prior|older|earlier|legacy|migrat\w+|upgrad\w+|introduced|added|supports?|supported|compatib\w+|` +
		`unlike|not|never|avoid|dropped|deprecated|if|when|vs|versus|e\.g|example|tested?|matrix)\b`)
	aliases = map[string]string{"node.js": "node", "nodejs": "node", "golang": "go", "tailwind": "tailwindcss", "css": "tailwindcss", "rustc": "rust", "msrv": "rust", "angular": "@angular/core", "remix": "@remix-run/react"}
	// These make their large steps in the second number.
	steppedByMinor = []string{"go", "python", "rust", "ruby", "typescript"}
)

func (d *Document) readVersionClaims() (found []versionClaim) {
	for match := range d.matchesInLines(versionWords(), hasNumberAfterWord) {
		name := strings.ToLower(d.Text[match[2]:match[3]])
		after := d.Text[match[1]:markdown.LineEnd(d.Text, match[0])]
		if notAVersion().MatchString(after) || (name == "css" && !strings.EqualFold(d.Text[max(0, match[2]-len("tailwind ")):match[2]], "tailwind ")) {
			continue
		}
		found = append(found, versionClaim{
			start: match[0], written: d.Text[match[0]:match[1]], name: name, numbers: parseNumbers(d.Text[match[8]:match[9]]),
			isMinimum: match[10] >= 0 || strings.ContainsAny(d.Text[match[3]:match[8]], ">≥"),
		})
	}
	return found
}

func hasNumberAfterWord(line string) bool {
	for i := 2; i < len(line); i++ {
		if line[i] >= '0' && line[i] <= '9' && strings.IndexByte(" @=v^~*`(\xa5", line[i-1]) >= 0 {
			return true
		}
	}
	return false
}

func parseNumbers(text string) (parsed []int) {
	for part := range strings.SplitSeq(numbers().FindString(text), ".") {
		if number, err := strconv.Atoi(part); err == nil {
			parsed = append(parsed, number)
		}
	}
	return parsed
}

// requirementIn finds the claim's dependency in a manifest: by name, as Next.js is next, or as the end of a Go module's path.
func (claim versionClaim) requirementIn(m *evidence.Manifest) (name, requirement string) {
	if m == nil {
		return "", ""
	}
	for _, name := range []string{claim.name, aliases[claim.name], strings.TrimSuffix(claim.name, ".js")} {
		if len(parseNumbers(m.Versions[name])) > 0 {
			return name, m.Versions[name]
		}
	}
	for module, version := range m.Versions {
		if strings.Contains(module, ".") && strings.Contains(module, "/") && path.Base(module) == claim.name && (name == "" || module < name) {
			name, requirement = module, version
		}
	}
	return name, requirement
}

// agrees reports whether a requirement bears the claim out, as far as the first depth numbers go.
func (claim versionClaim) agrees(requirement string, depth int) bool {
	return slices.ContainsFunc(strings.Split(requirement, "||"), func(alternative string) bool {
		required := parseNumbers(alternative)
		depth := min(depth, len(required), len(claim.numbers))
		order := slices.Compare(claim.numbers[:depth], required[:depth])
		isFloor := strings.Contains(alternative, ">")
		// "18+" is still true of a project pinned at 20, and a project that needs 18 or later may well run on 20.
		return order == 0 || (claim.isMinimum && !isFloor && order < 0) || (isFloor && order > 0)
	})
}

// largeStep is how many numbers make a version that readers would call a different one.
func (claim versionClaim) largeStep(name string) int {
	if claim.numbers[0] == 0 || slices.Contains(steppedByMinor, name) {
		return 2
	}
	return 1
}

func (c *Checker) checkVersions(d *Document) (findings []Finding) {
	for _, claim := range d.versions {
		if f, ok := c.checkVersion(d, claim); ok {
			findings = append(findings, f)
		}
	}
	return findings
}

// checkVersion compares a claim with the nearest folder that declares the dependency. If any file there agrees, the claim stands.
func (c *Checker) checkVersion(d *Document, claim versionClaim) (Finding, bool) {
	for _, folder := range d.bases() {
		var disagreeing []string
		for _, file := range filesIn([]string{folder}, evidence.VersionFiles) {
			if name, requirement := claim.requirementIn(c.view.Manifest(file)); name != "" {
				if claim.agrees(requirement, len(claim.numbers)) {
					return Finding{}, false
				}
				disagreeing = append(disagreeing, file)
			}
		}
		for _, file := range disagreeing {
			if f, ok := c.versionFinding(d, claim, file); ok {
				return f, true
			}
		}
		if len(disagreeing) > 0 {
			break
		}
	}
	return Finding{}, false
}

// versionFinding needs the manifest to have once said what the text says: that shows that the number is this dependency's version.
func (c *Checker) versionFinding(d *Document, claim versionClaim, file string) (Finding, bool) {
	name, requirement := claim.requirementIn(c.view.Manifest(file))
	commit, had := c.view.LostIn(file, claim.written, func(past *evidence.Manifest) bool {
		_, then := claim.requirementIn(past)
		was := parseNumbers(then)
		depth := min(len(was), len(claim.numbers))
		return depth > 0 && slices.Equal(was[:depth], claim.numbers[:depth])
	})
	if !had {
		return Finding{}, false
	}
	words := d.wordingAround(claim.start, claim.start+len(claim.written))
	before, after := words.near()
	code, _ := d.code.At(claim.start)
	isMeant := !otherVersion().MatchString(before+" "+after) && !words.saysItIsGone() && !d.isForOtherProjects() && (!code.IsBlock || !d.isIllustration(code))
	f := Finding{
		Kind: VersionDrift, Confidence: sureIf(isMeant && !claim.agrees(requirement, claim.largeStep(name))), Ref: claim.written, Start: claim.start,
		Message:  "The text says " + strings.NewReplacer("*", "", "`", "").Replace(claim.written) + ", but " + file[1:] + " has " + name + " " + requirement + ". It moved on" + inCommit(commit) + ".",
		evidence: file + strconv.Itoa(parseNumbers(requirement)[0]),
	}
	f.causedBy(commit)
	return f, true
}
