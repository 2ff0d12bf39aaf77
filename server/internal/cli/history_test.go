package cli

import (
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func TestAnUndoNamesNoVersion(t *testing.T) {
	Equal(t, changeOf(knowledge.Version{Action: knowledge.Revert}), "undo")
	Equal(t, changeOf(knowledge.Version{Action: knowledge.Revert, RevertedTo: 2}), "revert to 2")
}
