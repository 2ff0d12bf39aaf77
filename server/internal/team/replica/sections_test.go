package replica_test

import (
	"strings"
	"testing"

	"freshet/server/internal/assistant/hook"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/teamkit"
)

func (m member) revoke() {
	Must(api.RevokeMember.Call(m.link.T.Context(), m.link.owner(), api.MemberParams{Email: teamkit.Email("member")}))
}

func TestSectionsAreWrittenWithoutTheTeam(t *testing.T) {
	for name, cutOff := range map[string]func(member){
		"offline": func(m member) { m.link.set(down) },
		"no copy": func(m member) { m.link.set(down); m.replica().Erase() },
		"refused": member.revoke,
	} {
		t.Run(name, func(t *testing.T) {
			ctx, m := t.Context(), newLink(t, NewDatabase(t)).join("member")
			before := m.repo.Read("AGENTS.md")
			cutOff(m)
			ids := api.EntryIDs{IDs: []string{Must(m.request().SectionAt(ctx, "AGENTS.md", 1))}}
			edit := api.UpdateParams{ID: ids.IDs[0], Patch: knowledge.Patch{Content: new("In euros.")}}
			Must(api.UpdateEntry.Call(ctx, m.request(), edit))
			Contains(t, m.repo.Read("AGENTS.md"), "In euros.")
			Must(api.UpdateEntry.Call(ctx, m.request(), api.UpdateParams{ID: ids.IDs[0], RevertTo: new(1)}))
			Must(api.DeleteEntries.Call(ctx, m.request(), api.DeleteParams{EntryIDs: ids}))
			Equal(t, strings.Contains(m.repo.Read("AGENTS.md"), "cents"), false)
			Must(api.RestoreEntries.Call(ctx, m.request(), ids))
			Equal(t, m.repo.Read("AGENTS.md"), before)
			fields := knowledge.Fields{Kind: knowledge.Memory, Title: "Seeds", Content: "Seed first."}
			Must(api.CreateEntry.Call(ctx, m.request(), api.CreateParams{Fields: fields, File: "AGENTS.md"}))
			Contains(t, m.repo.Read("AGENTS.md"), "Seed first.")
		})
	}
}

func TestNoFileIsWrittenOfflineIfTheTeamMustHearOfIt(t *testing.T) {
	ctx, l := t.Context(), newLink(t, NewDatabase(t))
	m := l.join("member")
	task := Must(m.request().Flag(ctx, api.FlagParams{File: "AGENTS.md", Heading: "Prices", Reason: "Euros now"}))
	repair := api.UpdateParams{
		ID: task.SubjectID, Patch: knowledge.Patch{Content: new("In euros.")}, Precondition: api.Precondition{RefreshID: task.ID},
	}
	l.set(down)
	_, err := api.UpdateEntry.Call(ctx, m.request(), repair)
	Refused(t, err, knowledge.Offline)
	_, err = api.DeleteEntries.Call(ctx, m.request(), api.DeleteParams{EntryIDs: api.EntryIDs{IDs: []string{task.SubjectID, l.Entry}}})
	Refused(t, err, knowledge.Offline)
	Contains(t, m.repo.Read("AGENTS.md"), "in cents")

	// To take a repair back is to reopen its task.
	l.set(conditions{})
	Must(api.UpdateEntry.Call(ctx, m.request(), repair))
	l.set(down)
	_, err = api.UpdateEntry.Call(ctx, m.request(), api.UpdateParams{ID: task.SubjectID, RevertTo: new(1)})
	Refused(t, err, knowledge.Offline)
	Contains(t, m.repo.Read("AGENTS.md"), "In euros.")
}

func TestSectionsAreDeliveredWithARefusedToken(t *testing.T) {
	m := newLink(t, NewDatabase(t)).join("member")
	m.revoke()
	given := delivered(t, m.request())
	Contains(t, given, "They are in cents.", "The team's entries and tasks were left out.", "freshet team leave")
	Equal(t, strings.Contains(given, teamkit.Private), false)

	// A hook leaves AGENTS.md to the assistant, which reads it by itself.
	m.repo.Write(".cursor/rules/style.mdc", "---\nglobs: src/**\n---\nIndent with tabs.\n")
	answer := func() string {
		var out strings.Builder
		event, _ := hook.Parse(wire.Marshal(map[string]any{
			"hook_event_name": "PostToolUse", "session_id": "s", "cwd": m.repo.Dir,
			"tool_name": "Read", "tool_input": map[string]string{"file_path": "src/a.ts"},
		}))
		OK(t, (&hook.Response{Event: event, Session: m.hook()}).Write(t.Context(), &out))
		return out.String()
	}
	Contains(t, answer(), "Indent with tabs.", "Tell the user that Freshet cannot send the team's knowledge.")
	Equal(t, answer(), "")
}
