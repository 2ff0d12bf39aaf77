package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func withFindings(count int, message string) (checked check.Checked) {
	for i := range count {
		checked.Findings = append(checked.Findings, drift.Finding{
			ID: "0123456789ab", Confidence: drift.Sure, Message: fmt.Sprint(message, i), File: "AGENTS.md", Line: i + 1,
			Subject: knowledge.FileSubject("/AGENTS.md", ""),
		})
	}
	return checked
}

func TestTheLogCountsWhatGitHubWillNotAnnotate(t *testing.T) {
	Equal(t, strings.Contains(GitHub(withFindings(10, "Gone")), "::warning"), false)
	Contains(t, GitHub(withFindings(11, "Gone")), "::warning title=Freshet has more::There are 11 errors")
}

func TestASummaryIsCutToWhatGitHubTakes(t *testing.T) {
	summary := Markdown(withFindings(2000, strings.Repeat("_", 600)))
	Equal(t, len(summary) < 1<<20, true)
	Contains(t, summary, "- AGENTS.md\\:1\\: ", "more, for which there is no room here.")
}

func TestSARIFKeepsTheSureFindingsWithinGitHubsLimit(t *testing.T) {
	checked := withFindings(mostResults+1, "Gone")
	checked.Findings[0].Confidence = drift.Possible
	log := SARIF(checked, "1")
	Equal(t, strings.Count(log, `"level":"error"`), mostResults)
	Equal(t, strings.Contains(log, `"level":"note"`), false)
	Contains(t, log, "no room for 1 more")
}

func TestSARIFMessagesHaveNoPlaceholdersOrLinks(t *testing.T) {
	Contains(t, SARIF(withFindings(1, "[a]/{0}."), "1"), `"text":"\\[a\\]/{{0}}.0"`)
}

func TestSARIFDescribesEveryKind(t *testing.T) {
	Equal(t, slices.Sorted(maps.Keys(meanings)), slices.Sorted(slices.Values(drift.FindingKind("").Values())))
}
