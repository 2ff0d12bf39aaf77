package api

import "freshet/server/internal/knowledge"

// VerifyParams is some verdicts on statements. They need a checkout, so no workspace has an operation for them.
type VerifyParams struct {
	Verdicts []GivenVerdict `json:"verdicts"`
}

func (p *VerifyParams) clean() error {
	if len(p.Verdicts) == 0 {
		return knowledge.Errorf(knowledge.InvalidArgs, "Give at least one verdict.")
	}
	return nil
}

// GivenVerdict names a statement by its ID, or by File and Line. Verdict is "true", "false", "advice" or "forget".
// A true one has Cites, or with none renews those that it had. A false one has a Reason.
type GivenVerdict struct {
	ID      string   `json:"id,omitzero"`
	File    string   `json:"file,omitzero"`
	Line    int      `json:"line,omitzero"`
	Verdict string   `json:"verdict"`
	Cites   []string `json:"cites,omitzero"`
	Reason  string   `json:"reason,omitzero"`
}

// Verified has the result of each verdict, in order, and the progress of the texts that they are in.
type Verified struct {
	Results  []VerdictResult `json:"results"`
	Refused  int             `json:"refused"`
	Progress string          `json:"progress"`
}

// VerdictResult is a statement's new state, or the reason why its verdict was refused. RefreshID is a false one's task.
type VerdictResult struct {
	ID        string           `json:"id,omitzero"`
	Place     string           `json:"place,omitzero"`
	State     string           `json:"state,omitzero"`
	Cites     []string         `json:"cites,omitzero"`
	RefreshID string           `json:"refresh_id,omitzero"`
	Error     *knowledge.Error `json:"error,omitzero"`
}

// FlaggedStatement is one that was found false. A section's lines are those of its file.
type FlaggedStatement struct {
	ID      string `json:"id"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Text    string `json:"text"`
}

// NameStatements leads the holder of a task to the statements that are to be mended.
func (b *Brief) NameStatements(flagged []FlaggedStatement) {
	if b.FlaggedStatements = flagged; len(flagged) > 0 {
		b.AIInstructions += "\nAn audit found flagged_statements false, so start there, and mend them all before you close the task. " +
			"Give each its own content_edit, with cites, so that the mended text is verified. " +
			"Only the last takes refresh_id, with the version_id that the one before returned as expected_version_id. " +
			"If one is true after all, say so with freshet_verify."
	}
}
