package wire

import (
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func TestAnUnknownFieldIsNamedWhereItIs(t *testing.T) {
	var target struct {
		ID    string `json:"id"`
		Tasks []*struct {
			TaskID string `json:"task_id"`
		} `json:"tasks"`
	}
	Refused(t, Unmarshal([]byte(`{"ID":"a","name":1}`), &target), knowledge.InvalidArgs, `"name"`, "are: id, tasks.")
	const nested = `{"id":"a","tasks":[{"task_id":"b"},null,{"id":"c"}]}`
	Refused(t, Unmarshal([]byte(nested), &target), knowledge.InvalidArgs, `"tasks.2.id"`, "are: task_id.")
}

func TestASuccessIsItsResultAfterOK(t *testing.T) {
	Equal(t, string(Success(struct{}{})), `{"ok":true}`)
	Equal(t, string(Success(map[string]string{"a": "<b>"})), `{"ok":true,"a":"<b>"}`)
}
