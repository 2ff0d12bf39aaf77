package proof

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

// request is one call on the contested entry or section.
type request struct{ action, task, token string }

func (e *entry) clone() *entry {
	copied := &entry{versions: slices.Clone(e.versions)}
	for _, t := range e.tasks {
		twin := *t
		twin.tokens = slices.Clone(t.tokens)
		copied.tasks = append(copied.tasks, &twin)
	}
	return copied
}

// explains applies a request to the model, and reports whether that gives the answer that the product gave.
func (e *entry) explains(r request, got answer) bool {
	switch r.action {
	case "read":
		return got.Version == len(e.versions)
	case "update":
		return e.change(e.appended("x")) == got.Error.Code && got.Version == len(e.versions)
	case "flag":
		open := e.openTask()
		if open == nil {
			e.tasks = append(e.tasks, &task{id: got.RefreshID, status: knowledge.Pending})
		}
		return got.Error.Code == "" && got.AlreadyPending == (open != nil) && got.RefreshID == e.openTask().id
	}
	at := slices.IndexFunc(e.tasks, func(t *task) bool { return t.id == r.task })
	switch {
	case at < 0:
		return false
	case r.action == "claim":
		return e.claim(e.tasks[at], "", got.ClaimToken, time.Time{}) == got.Error.Code
	case r.action == "repair":
		return e.repair(e.tasks[at], r.token, "x") == got.Error.Code && (got.Error.Code != "" || got.Version == len(e.versions))
	}
	return e.tasks[at].resolve(knowledge.Status(r.action), r.token) == got.Error.Code
}

var oneAtATime = porcupine.Model{
	Init: func() any { return &entry{versions: []version{{}}} },
	Step: func(state, input, output any) (bool, any) {
		next := state.(*entry).clone()
		return next.explains(input.(request), output.(answer)), next
	},
	Equal: reflect.DeepEqual,
}

func (p process) send(id string, r request) answer {
	edit := arguments{"op": "append", "text": "x"}
	switch r.action {
	case "read":
		return p.tool("read_memory", arguments{"id": id})
	case "update":
		return p.tool("update_memory", arguments{"id": id, "content_edit": edit})
	case "flag":
		return p.tool("request_refresh", arguments{"subject_id": id, "reason": "It is stale"})
	case "claim":
		return p.tool("get_refresh_brief", arguments{"refresh_id": r.task})
	case "repair":
		return p.tool("update_memory", arguments{"id": id, "content_edit": edit, "refresh_id": r.task, "claim_token": r.token})
	}
	return p.tool("resolve_refresh", arguments{"refresh_id": r.task, "status": r.action, "claim_token": r.token})
}

// contend works an entry as an assistant would, but also goes on using tokens that it has lost.
func (p process) contend(id string, random *rand.Rand, epoch time.Time) (history []porcupine.Operation) {
	r := request{action: "flag", token: "none"}
	for range 40 {
		called := time.Since(epoch)
		got := p.send(id, r)
		history = append(history, porcupine.Operation{Input: r, Output: got, Call: int64(called), Return: int64(time.Since(epoch))})
		choices := []string{"flag", "flag", "claim", "read", "update", "repair", "rejected", "pending"}
		if r.action == "flag" {
			r.task, choices = got.RefreshID, []string{"claim"}
		} else if got.ClaimToken != "" {
			r.token, choices = got.ClaimToken, []string{"repair", "repair", "rejected", "pending"}
		}
		r.action = choices[random.IntN(len(choices))]
	}
	return history
}

func TestHistoriesFromSeparateProcessesAreLinearizable(t *testing.T) {
	repos := []Folder{NewRepo(t)}
	if OnPostgres() {
		repos = append(repos, NewRepo(t))
	}
	assistants := startAssistants(t, 6, repos...)
	var ids []string
	for range 4 {
		ids = append(ids, assistants[0].tool("write_memory", arguments{"node_path": "/", "title": knowledge.NewID(), "content": "Text"}).ID)
	}
	race(t, assistants, ids)
}

// In one checkout, a section that only grows keeps to the same rules as an entry.
func TestHistoriesOfASectionAreLinearizable(t *testing.T) {
	repo := NewRepo(t)
	repo.Write("AGENTS.md", "## One\n\nText\n\n## Two\n\nMore text\n")
	repo.Commit("Add")
	var ids []string
	for _, heading := range []string{"One", "Two"} {
		ids = append(ids, knowledge.Origin{File: "/AGENTS.md", Heading: []string{heading}, Occurrence: 1}.SectionID())
	}
	versions := race(t, startAssistants(t, 6, repo), ids)
	Equal(t, repo.Read("AGENTS.md"),
		"## One\n\nText"+strings.Repeat("\nx", versions[0]-1)+"\n\n## Two\n\nMore text"+strings.Repeat("\nx", versions[1]-1)+"\n")
}

// race has all the assistants contend for each subject in turn, and returns the last version that was acknowledged of each.
func race(t *testing.T, assistants []process, ids []string) []int {
	outcomes, versions := map[string]int{}, make([]int, len(ids))
	for round, id := range ids {
		epoch, histories := time.Now(), make([][]porcupine.Operation, len(assistants))
		var racers sync.WaitGroup
		for i, assistant := range assistants {
			racers.Go(func() { histories[i] = assistant.contend(id, rand.New(rand.NewPCG(uint64(round), uint64(i))), epoch) })
		}
		racers.Wait()
		history := slices.Concat(histories...)
		if !porcupine.CheckOperations(oneAtATime, history) {
			t.Fatalf("no order of these calls explains their answers:\n%+v", history)
		}
		for _, op := range history {
			outcomes[op.Input.(request).action+" "+string(op.Output.(answer).Error.Code)]++
			versions[round] = max(versions[round], op.Output.(answer).Version)
		}
	}
	for _, outcome := range []string{"claim ", "claim claimed", "repair ", "rejected "} {
		if outcomes[outcome] == 0 {
			t.Errorf("the race never reached %q: %v", outcome, outcomes)
		}
	}
	return versions
}

func TestTheCheckerRefusesTwoHolders(t *testing.T) {
	history := []porcupine.Operation{
		{Input: request{action: "flag"}, Output: answer{RefreshID: "t"}, Call: 0, Return: 1},
		{Input: request{action: "claim", task: "t"}, Output: answer{ClaimToken: "a"}, Call: 2, Return: 5},
		{Input: request{action: "claim", task: "t"}, Output: answer{ClaimToken: "b"}, Call: 3, Return: 4},
	}
	Equal(t, porcupine.CheckOperations(oneAtATime, history[:2]), true)
	Equal(t, porcupine.CheckOperations(oneAtATime, history), false)
}
