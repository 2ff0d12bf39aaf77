package knowledge_test

import (
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

var indentedCode = []string{
	"It is now:\n\n    func pay() {\n        chargeCard()\n    }\n",
	"It is now:\r\n\r\n\tchargeCard()\r\n",
	"    func pay() {\n        chargeCard()\n    }",
	"> It is now:\n>\n>     chargeCard()",
	"1. It is now:\n\n       chargeCard()\n\n    And so on.",
	"  - It is now:\n\n      chargeCard()",
	strings.Repeat("word ", 196) + "\n\n    chargeCard",
}

func TestANewRemarkHoldsNoIndentedCode(t *testing.T) {
	for _, remark := range indentedCode {
		_, err := knowledge.CleanRemark("note", remark)
		Refused(t, err, knowledge.InvalidArgs, "The note holds an indented code block")
		mended := Must(knowledge.CleanRemark("note", knowledge.WithoutCodeBlocks(remark)))
		Equal(t, strings.Contains(mended, "chargeCard"), false)
	}
}

func TestIndentedProseIsNoCode(t *testing.T) {
	for _, remark := range []string{
		"     Padded.  ", "It calls `pay()` now.", "A long line\n    that is wrapped.", "- One\n    - Two\n\n    More of one.\n",
	} {
		Equal(t, Must(knowledge.CleanRemark("reason", remark)), strings.TrimSpace(remark))
		Equal(t, knowledge.WithoutCodeBlocks(remark), strings.TrimSpace(remark))
	}
}

func TestAnExportedTaskKeepsItsIndentedCode(t *testing.T) {
	for _, remark := range indentedCode {
		task := knowledge.NewTask("entry", knowledge.Report{Kind: knowledge.Drift, Reason: remark})
		task.Note = remark
		OK(t, task.Clean())
		Equal(t, []string{task.Reason, task.Note, task.Reports[0].Reason}, []string{remark, remark, remark})
	}
}
