package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"freshet/server/internal/assistant/turn"
	. "freshet/server/internal/testkit"
)

const (
	cartGuide = "# Cart\n\nPrices are added up by `computeTotal`.\n\nTaxes are in `src/tax.ts`.\n\n" +
		"An upload retries with `exponentialBackoff` and `jitterMillis`\nbefore it gives up.\n"
	cartCode     = "export function computeTotal(prices: number[]) {\n  return prices.reduce((a, b) => a + b, 0);\n}\n"
	retryingCode = "export function upload(file) {\n  return retries(exponentialBackoff(jitterMillis), () => send(file));\n}\n"
	onceCode     = "export function upload(file) {\n  return send(file);\n}\n"
	renameSaid   = "CLAUDE.md:3: computeTotal was renamed sumBasket"
)

// shop is a repository with one conversation in it.
type shop struct {
	world
	sender object
}

func newShop(t *testing.T) shop {
	s := shop{newWorld(t), fromClaude}
	s.repo.Write("CLAUDE.md", cartGuide)
	// Guesses show an edit that causes no finding.
	s.repo.Write(".freshet/config.json", `{"end_of_turn": "all"}`)
	s.repo.Write("src/cart.ts", cartCode)
	s.repo.Write("src/tax.ts", "export const rate = 0.2;\n")
	s.repo.Write("src/upload.ts", retryingCode)
	s.repo.Write("src/wait.ts", "export const exponentialBackoff = 1;\nexport const jitterMillis = 2;\n")
	s.repo.Commit("Start")
	return s
}

func (s shop) follow(parts ...object) {
	event, _ := Parse(payloadOf(s.repo.Dir, append(parts, s.sender)...))
	OK(s.t, FollowTurn(s.t.Context(), event, s.home, event.Dir))
}

// work starts a turn, in which the assistant does something in its shell.
func (s shop) work(do func()) {
	s.follow(on("UserPromptSubmit"))
	do()
	s.follow(on("PostToolUse"), using("Bash", object{"command": "./work"}))
}

func (s shop) stop(parts ...object) string {
	var out strings.Builder
	if event, ok := Parse(payloadOf(s.repo.Dir, append(parts, s.sender)...)); ok {
		response := Response{Event: event, Session: s.session()}
		if err := response.AskAtEnd(s.t.Context(), &out); !errors.Is(err, turn.ErrMerging) {
			OK(s.t, err)
		}
	}
	return out.String()
}

func (s shop) turn(do func()) string {
	s.work(do)
	return s.stop(on("Stop"))
}

func (s shop) rename() {
	s.repo.Write("src/cart.ts", strings.Replace(cartCode, "computeTotal", "sumBasket", 1))
}

func (s shop) dropRetries() { s.repo.Write("src/upload.ts", onceCode) }

func (s shop) addTo(file string) { s.repo.Write(file, s.repo.Read(file)+"// More\n") }

// branchWithDrift makes a branch named other, on which somebody else has made the guide stale.
func (s shop) branchWithDrift() {
	s.repo.Git("switch", "-c", "other")
	s.rename()
	s.dropRetries()
	s.repo.Commit("Theirs")
	s.repo.Git("switch", "-")
}

func TestATurnIsAskedOnceAboutWhatItsEditsCaused(t *testing.T) {
	s := newShop(t)
	answer := s.turn(func() {
		s.rename()
		s.dropRetries()
		s.repo.Git("mv", "src/tax.ts", "src/vat.ts")
	})
	Contains(t, answer, renameSaid, "src/tax.ts moved to src/vat.ts", "CLAUDE.md:7", "An upload retries", "pathrule_request_refresh")
	Equal(t, s.stop(on("Stop")), "")
	s.repo.Commit("Mine")
	s.fire(s.sender, on("PreCompact"))
	Equal(t, s.stop(on("Stop")), "")
}

func TestATurnIsAskedAboutItsCommitsAndItsOwnLines(t *testing.T) {
	s := newShop(t)
	Contains(t, s.turn(func() {
		s.repo.Git("switch", "-c", "mine")
		s.rename()
		s.repo.Commit("Mine")
	}), renameSaid)
	s.repo.Git("mv", "src/wait.ts", "src/delay.ts")
	s.repo.Commit("Earlier")
	Contains(t, s.turn(func() { s.repo.Write("CLAUDE.md", cartGuide+"\nSee `src/wait.ts`.\n") }), "src/wait.ts moved")
}

func TestATurnIsNotBlamedForOthersWork(t *testing.T) {
	for name, play := range map[string]func(s shop) string{
		"uncommitted before, in the same files, and then committed": func(s shop) string {
			s.rename()
			s.dropRetries()
			s.repo.Git("mv", "src/tax.ts", "src/vat.ts")
			return s.turn(func() {
				s.addTo("src/cart.ts")
				s.addTo("src/upload.ts")
				s.addTo("src/vat.ts")
				s.repo.Commit("All")
			})
		},
		"stale before, on a line that it rewords": func(s shop) string {
			s.repo.Git("mv", "src/tax.ts", "src/vat.ts")
			s.repo.Commit("Earlier")
			return s.turn(func() { s.repo.Write("CLAUDE.md", strings.Replace(cartGuide, "Taxes are", "Tax is", 1)) })
		},
		"a switch": func(s shop) string {
			s.branchWithDrift()
			return s.turn(func() {
				s.repo.Git("switch", "other")
				s.addTo("src/cart.ts")
			})
		},
		"a pull that merges": func(s shop) string {
			s.branchWithDrift()
			return s.turn(func() {
				s.addTo("src/tax.ts")
				s.repo.Commit("Mine")
				s.repo.Git("merge", "--no-edit", "other")
			})
		},
		"a merge that is halfway": func(s shop) string {
			s.branchWithDrift()
			return s.turn(func() { s.repo.Git("merge", "--no-ff", "--no-commit", "other") })
		},
		"the person's edit, while it only reads": func(s shop) string {
			s.follow(on("UserPromptSubmit"))
			s.rename()
			s.follow(on("PostToolUse"), using("Read", object{"file_path": "src/cart.ts"}))
			return s.stop(on("Stop"))
		},
		"the person's edit, between turns": func(s shop) string {
			s.turn(func() { s.addTo("src/tax.ts") })
			s.rename()
			return s.turn(func() { s.addTo("src/tax.ts") })
		},
	} {
		t.Run(name, func(t *testing.T) { Equal(t, play(newShop(t)), "") })
	}
}

func TestItsOwnCommitStillCountsAfterARebase(t *testing.T) {
	s := newShop(t)
	s.branchWithDrift()
	answer := s.turn(func() {
		s.repo.Git("mv", "src/tax.ts", "src/vat.ts")
		s.repo.Commit("Mine")
		s.repo.Git("rebase", "other")
	})
	Contains(t, answer, "src/tax.ts moved")
	Equal(t, strings.Contains(answer, "computeTotal") || strings.Contains(answer, "upload"), false)
}

func TestTheSettingChoosesWhatIsAsked(t *testing.T) {
	for setting, want := range map[string][]bool{
		"all": {true, true, true}, "": {true, true, false}, "cited": {true, true, false},
		"sure": {true, false, false}, "off": {false, false, false},
	} {
		s, _ := newVerifiedShop(t)
		s.repo.Write(".freshet/config.json", `{"end_of_turn": "`+setting+`"}`)
		answer := s.turn(func() {
			s.rename()
			s.replacing("30", "31")()
			s.dropRetries()
		})
		has := func(text string) bool { return strings.Contains(answer, text) }
		Equal(t, []any{setting, []bool{has(renameSaid), has(sessionClaim), has("An upload retries")}}, []any{setting, want})
	}
}

func TestEachAssistantIsContinuedInItsOwnDialectAndNeverTwice(t *testing.T) {
	active := object{"stop_hook_active": true}
	for _, c := range []struct {
		sender, event, again object
		want                 string
	}{
		{fromClaude, on("Stop"), active, `{"hookSpecificOutput":{"additionalContext":"Freshet`},
		{fromCodex, on("Stop"), active, `{"decision":"block","reason":"Freshet`},
		{fromGemini, on("AfterAgent"), active, `{"decision":"deny","reason":"Freshet`},
		{fromCopilot, object{"stopReason": "end_turn"}, object{"agentName": "explore"}, `{"decision":"block","reason":"Freshet`},
		{fromCursor, on("stop"), object{"loop_count": 1}, `{"followup_message":"Freshet`},
		{fromCursor, on("stop"), object{"status": "aborted"}, `{"followup_message":"Freshet`},
		{fromVSCode, on("Stop"), active, `"hookSpecificOutput":{"decision":"block"`},
	} {
		s := newShop(t)
		s.sender = c.sender
		s.work(s.rename)
		Contains(t, s.stop(c.event), c.want, renameSaid)
		s.dropRetries()
		s.follow(on("PostToolUse"), using("Bash", object{"command": "./work"}))
		Equal(t, s.stop(c.event, c.again), "")
	}
}

func TestATurnThatAnotherHookContinuedIsAskedAboutItsLaterEditsAlone(t *testing.T) {
	s := newShop(t)
	s.dropRetries() // the person's edit
	Equal(t, s.turn(func() { s.addTo("src/upload.ts") }), "")
	s.rename()
	s.follow(on("PostToolUse"), using("Bash", object{"command": "./work"}))
	answer := s.stop(on("Stop"), object{"stop_hook_active": true})
	Contains(t, answer, renameSaid)
	Equal(t, strings.Contains(answer, "An upload retries"), false)
}

func TestTheQuestionWaitsForASubagentAndNotForAServer(t *testing.T) {
	running := func(kind string) object {
		return object{"background_tasks": []object{{"type": kind, "status": "running"}}}
	}
	s := newShop(t)
	s.work(s.rename)
	Equal(t, s.stop(on("Stop"), running("subagent")), "")
	s.follow(on("UserPromptSubmit"))
	Contains(t, s.stop(on("Stop"), running("shell")), renameSaid)
}

// letClockTick waits until a file that is written has a later time than any before it.
func (s shop) letClockTick() {
	scratch := NewFolder(s.t)
	now := func() time.Time {
		scratch.Write("clock", "tick")
		return writtenAt(scratch.Path("clock"))
	}
	for first := now(); !now().After(first); {
		time.Sleep(time.Millisecond)
	}
}

func TestATurnThatWasNotCheckedIsCheckedWithTheNext(t *testing.T) {
	stopWith := func(ctx context.Context, s shop) {
		event, _ := Parse(payloadOf(s.repo.Dir, on("Stop"), s.sender))
		response := Response{Event: event, Session: s.session()}
		Equal(s.t, response.AskAtEnd(ctx, io.Discard) != nil, true)
	}
	for name, end := range map[string]func(shop){
		"it was interrupted": func(shop) {},
		"time ran out": func(s shop) {
			late, cancel := context.WithCancel(s.t.Context())
			cancel()
			stopWith(late, s)
		},
		"git could not list its edits": func(s shop) {
			defer BreakGit(s.t, "cat-file")()
			stopWith(s.t.Context(), s)
		},
		"git could not find its base": func(s shop) {
			defer BreakGit(s.t, "merge-base")()
			stopWith(s.t.Context(), s)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.work(s.rename)
			end(s)
			s.letClockTick()
			s.dropRetries() // the person's edit
			answer := s.turn(func() {})
			Contains(t, answer, renameSaid)
			Equal(t, strings.Contains(answer, "An upload retries"), false)
		})
	}
}

func TestWhatAFailureOfGitHidIsAskedAboutWithTheNextTurn(t *testing.T) {
	s := newShop(t)
	s.work(func() { s.repo.Git("mv", "src/tax.ts", "src/vat.ts") })
	mend := BreakGit(t, "ls-tree")
	var out strings.Builder
	event, _ := Parse(payloadOf(s.repo.Dir, on("Stop"), s.sender))
	response := Response{Event: event, Session: s.session()}
	Equal(t, response.AskAtEnd(t.Context(), &out) != nil, true)
	Equal(t, strings.Contains(out.String(), "src/tax.ts moved"), false)
	mend()
	Contains(t, s.turn(func() {}), "src/tax.ts moved")
}

func TestWhatAContinuedTurnEditsIsCheckedWithTheNext(t *testing.T) {
	s := newShop(t)
	Contains(t, s.turn(s.dropRetries), "An upload retries")
	s.rename()
	s.follow(on("PostToolUse"), using("Edit", object{"file_path": "src/cart.ts"}))
	Equal(t, s.stop(on("Stop"), object{"stop_hook_active": true}), "")
	Contains(t, s.turn(func() {}), renameSaid)
}

func TestATurnIsCheckedInAWorktreeThatItMade(t *testing.T) {
	for name, call := range map[string]func(dir string) object{
		"it moves there":      func(dir string) object { return object{"cwd": dir, "tool_name": "Bash"} },
		"a command enters it": func(dir string) object { return using("Bash", object{"command": "cd '" + dir + "' && ./work"}) },
		"it edits a file":     func(dir string) object { return using("Edit", object{"file_path": dir + "/src/cart.ts"}) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.follow(on("UserPromptSubmit"))
			other := s
			other.repo = NewFolder(t)
			s.repo.Git("worktree", "add", "--detach", other.repo.Dir)
			other.rename()
			other.repo.Commit("Mine")
			other.repo.Git("mv", "src/tax.ts", "src/vat.ts")
			s.follow(on("PostToolUse"), call(other.repo.Dir))
			Contains(t, s.stop(on("Stop")), "the instructions in", renameSaid, "src/tax.ts moved")
		})
	}
}

func TestATurnIsCheckedThoughItsStartCouldNotBeListed(t *testing.T) {
	s := newShop(t)
	s.dropRetries() // the person's edit
	s.letClockTick()
	mend := BreakGit(t, "status")
	event, _ := Parse(payloadOf(s.repo.Dir, on("UserPromptSubmit"), s.sender))
	Equal(t, FollowTurn(t.Context(), event, s.home, s.repo.Dir) != nil, true)
	mend()
	s.rename()
	s.follow(on("PostToolUse"), using("Bash", object{"command": "./work"}))
	answer := s.stop(on("Stop"))
	Contains(t, answer, renameSaid)
	Equal(t, strings.Contains(answer, "An upload retries"), false)
}

func TestErasingTheCacheLeavesNoTextAndLosesNoTurn(t *testing.T) {
	s := newShop(t)
	s.repo.Write("src/cart.ts", cartCode+"// quincepassword\n")
	holdsText := func() (found bool) {
		OK(t, filepath.WalkDir(s.home.Dir(), func(location string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(location)
			found = found || strings.Contains(string(data), "quincepassword")
			return err
		}))
		return found
	}
	s.turn(func() {})
	Equal(t, holdsText(), false)
	s.work(s.rename)
	Equal(t, holdsText(), true)
	OK(t, s.home.EraseCache(s.session().Checkout))
	Equal(t, holdsText(), false)
	Contains(t, s.stop(on("Stop")), renameSaid)
}

func TestAnEditIsSeenInAFileThatAPullThenChanges(t *testing.T) {
	s := newShop(t)
	s.repo.Git("switch", "-c", "other")
	s.addTo("src/cart.ts")
	s.repo.Commit("Theirs")
	s.repo.Git("switch", "-")
	Contains(t, s.turn(func() {
		s.rename()
		s.repo.Commit("Mine")
		s.repo.Git("merge", "--no-edit", "other")
	}), renameSaid)
}

func TestOnlyItsOwnEditCountsWhereAPullIsMergedWithThePersons(t *testing.T) {
	for _, isOwn := range []bool{true, false} {
		s := newShop(t)
		s.repo.Write("src/cart.ts", "// Top.\n\n"+s.repo.Read("src/cart.ts")+"\n// End.\n")
		s.repo.Commit("Pad")
		s.repo.Git("switch", "-c", "other")
		s.addTo("src/cart.ts")
		s.repo.Commit("Theirs")
		s.repo.Git("switch", "-")
		replace := func(old, now string) {
			s.repo.Write("src/cart.ts", strings.ReplaceAll(s.repo.Read("src/cart.ts"), old, now))
		}
		replace("Top", "Mine")
		if !isOwn {
			replace("computeTotal", "sumBasket")
		}
		answer := s.turn(func() {
			s.repo.Git("merge", "--autostash", "other")
			replace("Mine", "Ours")
			if isOwn {
				replace("computeTotal", "sumBasket")
			}
		})
		Equal(t, []bool{answer != "", strings.Contains(answer, renameSaid)}, []bool{isOwn, isOwn})
	}
}

func TestAnEditIsSeenPastTheFilesThatAStartReads(t *testing.T) {
	s := newShop(t)
	for i := range 500 {
		s.repo.Write(fmt.Sprintf("a/%d.txt", i), "new")
	}
	s.addTo("src/cart.ts")
	s.repo.Git("add", "--all")
	Contains(t, s.turn(s.rename), renameSaid)
}

func TestALargeFileThatATurnRemovesIsNotRead(t *testing.T) {
	s := newShop(t)
	const size = 32 << 20
	s.repo.Write("dump.sql", strings.Repeat("row\n", size/4))
	s.repo.Write("CLAUDE.md", cartGuide+"\nLoad `dump.sql` first.\n")
	s.repo.Commit("Dump")
	s.work(func() { s.repo.Git("rm", "dump.sql") })
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	Contains(t, s.stop(on("Stop")), "dump.sql")
	runtime.ReadMemStats(&after)
	Equal(t, after.TotalAlloc-before.TotalAlloc < size, true)
}
