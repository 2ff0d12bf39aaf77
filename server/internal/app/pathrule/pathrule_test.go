package pathrule

import (
	"testing"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
	. "freshet/server/internal/testkit"
)

func TestATaskComesInWithoutItsCode(t *testing.T) {
	theirs := store.PathruleTask{Status: "rejected", Reason: "It is now:\n\n    pay()\n", Note: "No:\n```\npay()\n```"}
	task := pathruleTasks(knowledge.Entry{ID: "entry"}, []store.PathruleTask{theirs}, time.Time{})[0]
	Equal(t, []string{task.Reason, task.Note}, []string{"It is now: (code left out)", "No:\n(code left out)"})
}
