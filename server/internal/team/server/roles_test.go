package server_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/teamkit"
)

type permission struct {
	// least is empty for what nobody may do.
	least  knowledge.Role
	params string
}

const (
	sections = `{"sections":[{"kind":"memory","title":"T","content":"C","origin":{"file":"AGENTS.md","heading":["T"]}}]}`
	section  = `{"file":"AGENTS.md","heading":["T"],"occurrence":1,"hash":"abc","kind":"memory","title":"T","node_path":"/"}`
	records  = `{"records":[{"kind":"memory","title":"T","content":"C"}]}`
)

// Words after the operation's name only tell its cases apart.
var operations = map[string]permission{
	"getEntry":          {"viewer", `{"id":"$ENTRY"}`},
	"listEntries":       {"viewer", `{}`},
	"listNodes":         {"viewer", `{"depth":1}`},
	"search":            {"viewer", `{"query":"text"}`},
	"gatherContext":     {"viewer", `{}`},
	"getHistory":        {"viewer", `{"id":"$ENTRY"}`},
	"listChanges":       {"viewer", `{"after":0}`},
	"copyChanges":       {"viewer", `{}`},
	"getRefresh":        {"viewer", `{"refresh_id":"$TASK"}`},
	"listRefreshes":     {"viewer", `{}`},
	"requestRefresh":    {"viewer", `{"subject_id":"$ENTRY","reason":"R"}`},
	"listSourceFiles":   {"viewer", `{}`},
	"getFileRecords":    {"viewer", `{"files":["AGENTS.md"]}`},
	"writeBatch":        {"viewer", `{"flags":[{"subject_id":"$ENTRY","reason":"R"}]}`},
	"exportRecords":     {"viewer", `{}`},
	"getHealth":         {"viewer", `{}`},
	"describeTeam":      {"viewer", `{}`},
	"listMembers":       {"viewer", `{}`},
	"listTokens":        {"viewer", `{}`},
	"createToken":       {"viewer", `{"name":"N"}`},
	"createConsoleLink": {"viewer", `{}`},

	"createEntry":      {"member", `{"kind":"memory","title":"T","content":"C"}`},
	"updateEntry":      {"member", `{"id":"$ENTRY","title":"T"}`},
	"moveEntries":      {"member", `{"ids":["$ENTRY"],"to":"/a"}`},
	"undoChanges":      {"member", `{"spans":[{"id":"$ENTRY","before":1,"after":2}]}`},
	"deleteEntries":    {"member", `{"ids":["$ENTRY"]}`},
	"agreeRefresh":     {"member", `{"refresh_id":"$TASK"}`},
	"claimRefresh":     {"member", `{"refresh_id":"$TASK"}`},
	"resolveRefresh":   {"member", `{"refresh_id":"$TASK","status":"rejected"}`},
	"dismissFindings":  {"member", `{"subject_id":"$ENTRY","reason":"R"}`},
	"permitRepair":     {"member", `{"refresh_id":"$TASK"}`},
	"reopenRefresh":    {"member", `{"refresh_id":"$TASK"}`},
	"handToSections":   {"member", `{"entries":[{"id":"$ENTRY","version_id":"$VERSION","section":` + section + `}]}`},
	"takeFromSections": {"member", sections},
	"importRecords":    {"member", records},
	"undoImport":       {"member", `{}`},
	"planRecords":      {"member", records},

	"writeBatch of updates":  {"member", `{"updates":[{"id":"$ENTRY","title":"T"}]}`},
	"writeBatch of verdicts": {"member", `{"verdicts":[{"refresh_id":"$TASK","status":"rejected"}]}`},

	"restoreEntries of another's":     {"admin", `{"ids":["$DELETED"]}`},
	"updateEntry restoring another's": {"admin", `{"id":"$DELETED","restore":true}`},
	"undoChanges restoring another's": {"admin", `{"spans":[{"id":"$DELETED","before":1,"after":2}]}`},
	"claimRefresh by force":           {"admin", `{"refresh_id":"$TASK","force":true}`},
	"resolveRefresh by force":         {"admin", `{"refresh_id":"$TASK","status":"rejected","force":true}`},
	"updateEntry by force":            {"admin", `{"id":"$ENTRY","title":"T","refresh_id":"$TASK","force":true}`},
	"purgeEntries":                    {"admin", `{"ids":["$DELETED"],"confirmed":true}`},
	"inviteMember":                    {"admin", `{"email":"new@example.com","role":"member"}`},
	"setRole":                         {"admin", `{"email":"extra@example.com","role":"viewer"}`},
	"revokeMember":                    {"admin", `{"email":"extra@example.com"}`},
	"revokeToken of another's":        {"admin", `{"id":"$TOKEN"}`},

	"inviteMember as an admin":                      {"owner", `{"email":"new@example.com","role":"admin"}`},
	"inviteMember who is an owner, for their token": {"owner", `{"email":"owner@example.com","role":"member"}`},
	"setRole to owner":                              {"owner", `{"email":"admin@example.com","role":"owner"}`},
	"setRole of an admin":                           {"owner", `{"email":"admin@example.com","role":"viewer"}`},
	"revokeMember who is an admin":                  {"owner", `{"email":"admin@example.com"}`},
}

func codeIn(answer string) knowledge.Code {
	var reply struct {
		OK    bool
		Error knowledge.Error
	}
	if json.Unmarshal([]byte(answer), &reply) != nil || (!reply.OK && reply.Error.Code == "") {
		return "unreadable"
	}
	return reply.Error.Code
}

func post(team *teamkit.Team, token, operation, body string) teamkit.Reply {
	return team.Send("POST", "/api/v1/"+operation, team.Fill(body), "Authorization", "Bearer "+token)
}

func TestEveryOperationAsEveryone(t *testing.T) {
	t.Parallel()
	server, tried := teamkit.Start(t, NewDatabase(t), 0), map[string]bool{}
	for name, p := range operations {
		operation, _, _ := strings.Cut(name, " ")
		tried[operation] = true
		t.Run(name, func(t *testing.T) {
			server.TryAsEveryone(t, knowledge.Memory, p.least, func(team *teamkit.Team, token string) teamkit.Attempt {
				if strings.HasSuffix(name, "force") {
					post(team, team.Tokens["extra"], "claimRefresh", `{"params":{"refresh_id":"$TASK"}}`)
				} else if name == "undoImport" {
					post(team, token, "importRecords", `{"params":`+records+`}`)
				}
				return func() (knowledge.Code, string) {
					answer := post(team, token, operation, `{"params":`+p.params+`}`).Body
					return codeIn(answer), answer
				}
			})
		})
	}
	for _, op := range api.Operations {
		if !tried[op.Name] {
			t.Errorf("%s is not in the table", op.Name)
		}
	}
}

func rpc(team *teamkit.Team, token, method, params string) teamkit.Reply {
	return team.Send("POST", "/mcp", team.Fill(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)),
		"Authorization", "Bearer "+token, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
}

func callTool(team *teamkit.Team, token, tool, arguments string) string {
	answer := rpc(team, token, "tools/call", fmt.Sprintf(`{"name":"pathrule_%s","arguments":%s}`, tool, arguments)).Body
	var reply struct {
		Result struct{ Content []struct{ Text string } }
	}
	if json.Unmarshal([]byte(answer), &reply) != nil || len(reply.Result.Content) == 0 {
		return answer
	}
	return reply.Result.Content[0].Text
}

func TestEveryToolAsEveryone(t *testing.T) {
	t.Parallel()
	tools := map[string]permission{
		"get_context":                       {"viewer", `{"paths":["src/a.ts"]}`},
		"search":                            {"viewer", `{"query":"text"}`},
		"get_tree":                          {"viewer", `{}`},
		"get_history":                       {"viewer", `{"id":"$ENTRY"}`},
		"list_pending_refreshes":            {"viewer", `{}`},
		"request_refresh":                   {"viewer", `{"subject_id":"$ENTRY","reason":"R"}`},
		"get_refresh_brief":                 {"member", `{"refresh_id":"$TASK"}`},
		"resolve_refresh":                   {"member", `{"refresh_id":"$TASK","status":"rejected"}`},
		"update_memory restoring another's": {"admin", `{"id":"$DELETED","restore":true}`},
		"delete_memory for good":            {"", `{"id":"$DELETED","hard":true}`},
	}
	kinds := map[string]knowledge.Kind{}
	for _, kind := range knowledge.Memory.Values() {
		for verb, p := range map[string]permission{
			"read_": {"viewer", `{"id":"$ENTRY"}`}, "write_": {"member", `{"node_path":"/","title":"T","content":"C"}`},
			"update_": {"member", `{"id":"$ENTRY","title":"T"}`}, "delete_": {"member", `{"id":"$ENTRY"}`},
		} {
			tools[verb+kind], kinds[verb+kind] = p, knowledge.Kind(kind)
		}
	}
	server := teamkit.Start(t, NewDatabase(t), 0)
	for name, p := range tools {
		tool, _, _ := strings.Cut(name, " ")
		t.Run(name, func(t *testing.T) {
			server.TryAsEveryone(t, cmp.Or(kinds[tool], knowledge.Memory), p.least, func(team *teamkit.Team, token string) teamkit.Attempt {
				return func() (knowledge.Code, string) {
					answer := callTool(team, token, tool, p.params)
					return codeIn(answer), answer
				}
			})
		})
	}
	var listed struct {
		Result struct{ Tools []struct{ Name string } }
	}
	team := server.NewTeam(knowledge.Memory)
	OK(t, json.Unmarshal([]byte(rpc(team, team.Tokens["viewer"], "tools/list", "{}").Body), &listed))
	Equal(t, len(listed.Result.Tools), 20)
	for _, tool := range listed.Result.Tools {
		if tools[strings.TrimPrefix(tool.Name, "pathrule_")].params == "" {
			t.Errorf("%s is not in the table", tool.Name)
		}
	}
}
