package cli

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	. "freshet/server/internal/testkit"
)

const processes = 8

type reply struct {
	OK             bool
	ID             string
	RefreshID      string `json:"refresh_id"`
	AlreadyPending bool   `json:"already_pending"`
	Entries        any
	Reports        []any
	Error          struct{ Code, Message string }
}

func freshet(t *testing.T, repo Folder, args ...string) (r reply) {
	out, _ := exec.CommandContext(t.Context(), "freshet",
		append(args, "--json", "-C", repo.Dir)...).CombinedOutput() // a refusal is in the JSON
	if err := json.Unmarshal(out, &r); err != nil || strings.Contains(string(out), "locked") {
		t.Errorf("freshet %v printed %s", args, out)
	}
	return r
}

// together runs a command in several processes at once, and counts their replies by label.
func together(t *testing.T, repo Folder, args func(i int) []string, label func(reply) string) map[string]int {
	var group sync.WaitGroup
	replies := make([]reply, processes)
	for i := range replies {
		group.Go(func() { replies[i] = freshet(t, repo, args(i)...) })
	}
	group.Wait()
	counts := map[string]int{}
	for _, r := range replies {
		counts[label(r)]++
	}
	return counts
}

func TestProcessesRacingOnOneStore(t *testing.T) {
	for range 5 {
		repo, home := NewRepo(t), t.TempDir()
		t.Setenv("FRESHET_HOME", home)
		outcome := func(r reply) string { return r.Error.Code }

		add := func(i int) []string { return []string{"add", "memory", "--title", fmt.Sprint(i), "--content", "Text"} }
		Equal(t, together(t, repo, add, outcome), map[string]int{"": processes})
		Equal(t, len(freshet(t, repo, "list").Entries.([]any)), processes)
		Equal(t, len(Must(filepath.Glob(filepath.Join(home, "workspaces", "*.db")))), 1)

		id := freshet(t, repo, add(processes)...).ID
		flag := func(i int) []string { return []string{"refresh", "request", id, "--reason", fmt.Sprint("Reason ", i)} }
		flags := together(t, repo, flag, func(r reply) string { return fmt.Sprint(r.RefreshID, " ", r.AlreadyPending) })
		task := freshet(t, repo, flag(0)...)
		Equal(t, flags, map[string]int{task.RefreshID + " false": 1, task.RefreshID + " true": processes - 1})
		Equal(t, len(task.Reports), processes)

		claim := func(int) []string { return []string{"refresh", "claim", task.RefreshID} }
		Equal(t, together(t, repo, claim, outcome), map[string]int{"": 1, "claimed": processes - 1})

		edit := func(i int) []string { return []string{"edit", id, "--content", fmt.Sprint(i), "--expect-version", "1"} }
		Equal(t, together(t, repo, edit, outcome), map[string]int{"": 1, "conflict": processes - 1})

		// In a second home the pointer is there already, so all of them make the very same file.
		t.Setenv("FRESHET_HOME", t.TempDir())
		Equal(t, together(t, repo, func(int) []string { return []string{"workspace", "init"} }, outcome), map[string]int{"": processes})
	}
}
