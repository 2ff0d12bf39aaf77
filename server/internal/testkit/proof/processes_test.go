package proof

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

// process is a running `freshet`, which ends with the test.
type process struct {
	in  io.Writer
	out *bufio.Reader
}

func start(t *testing.T, args ...string) process {
	command := exec.CommandContext(t.Context(), "freshet", args...)
	p := process{Must(command.StdinPipe()), bufio.NewReader(Must(command.StdoutPipe()))}
	OK(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // it has been killed
	return p
}

func (p process) line() string { return strings.TrimSpace(Must(p.out.ReadString('\n'))) }

// answer has the fields of every result that these tests read.
type answer struct {
	Error          knowledge.Error
	ID, Token      string
	Version        int
	RefreshID      string `json:"refresh_id"`
	AlreadyPending bool   `json:"already_pending"`
	ClaimToken     string `json:"claim_token"`
}

func decode[T any](text string) (value T) {
	return *Must(&value, json.Unmarshal([]byte(text), &value))
}

type arguments map[string]any

func (p process) rpc(method string, params any) string {
	Must(fmt.Fprintf(p.in, `{"jsonrpc":"2.0","id":%q,"method":%q,"params":%s}`+"\n", knowledge.NewID(), method, wire.Marshal(params)))
	return p.line()
}

func (p process) tool(name string, args arguments) answer {
	reply := decode[struct {
		Result struct{ Content []struct{ Text string } }
	}](p.rpc("tools/call", arguments{"name": "pathrule_" + name, "arguments": args}))
	return decode[answer](reply.Result.Content[0].Text)
}

// startAssistants starts MCP servers on one workspace: a SQLite file, or through team servers a PostgreSQL.
// Each server has a checkout of its own.
func startAssistants(t *testing.T, count int, repos ...Folder) (assistants []process) {
	t.Setenv("FRESHET_HOME", t.TempDir())
	if OnPostgres() {
		t.Setenv("FRESHET_DATABASE", NewDatabase(t))
		t.Setenv("FRESHET_TOKEN", decode[answer](start(t, "--json", "team", "create", "Race", "--owner", "owner@example.com").line()).Token)
		for _, repo := range repos {
			url := start(t, "serve", "--listen", "127.0.0.1:0", "--rate-limit", "0").line()
			Contains(t, start(t, "-C", repo.Dir, "team", "join", url).line(), "Joined")
		}
	}
	for i := range count {
		assistants = append(assistants, start(t, "-C", repos[i%len(repos)].Dir, "mcp"))
		client := arguments{"name": "racer", "version": "1"}
		assistants[i].rpc("initialize", arguments{"protocolVersion": "2025-06-18", "capabilities": arguments{}, "clientInfo": client})
	}
	return assistants
}
