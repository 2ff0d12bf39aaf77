package mcp

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	. "freshet/server/internal/testkit"
)

func TestInputEndsOnceItsCallsAreAnswered(t *testing.T) {
	const call = `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n"
	for name, c := range map[string]struct {
		written string
		endsAt  time.Duration
	}{
		"a reply":                  {`{"jsonrpc":"2.0","id":1,"result":{}}`, time.Second},
		"a reply with its id last": {`{"result":{},"jsonrpc":"2.0","id":1}`, time.Second},
		"a notification":           {`{"jsonrpc":"2.0","method":"notifications/message"}`, drainTimeout},
		"the server's own call":    {`{"jsonrpc":"2.0","id":1,"method":"ping"}`, drainTimeout},
	} {
		t.Run(name, func(t *testing.T) {
			// Time in this bubble is simulated.
			synctest.Test(t, func(t *testing.T) {
				started := time.Now()
				transport := newTransport(strings.NewReader(call), io.Discard).(*sdk.IOTransport)
				time.AfterFunc(time.Second, func() { Must(io.WriteString(transport.Writer, c.written+"\n")) })
				Equal(t, string(Must(io.ReadAll(transport.Reader))), call)
				Equal(t, time.Since(started), c.endsAt)
			})
		})
	}
}

func TestAnOversizeLineIsRefusedWithItsIDAndTheServerLivesOn(t *testing.T) {
	c := connect(t)
	const call = `"jsonrpc":"2.0","method":"tools/call","params":{"name":"pathrule_search","arguments":{"query":`
	long := `"` + strings.Repeat("x", 2*maxMessageBytes)
	Contains(t, c.exchange(`{`+call+long+`"}},"id":7}`), `"id":7`, "too_large")
	Contains(t, c.exchange(`{`+call+`[`+strings.Repeat("{},", 1000)+`{}]}},"id":8}`), `"id":8`, "over 500 objects")

	Must(io.WriteString(c.in, (`{"id":9,` + call + long)[:maxMessageBytes]))
	Contains(t, Must(c.out.ReadString('\n')), `"id":9`, "too_large")
	Contains(t, c.exchange(`"}}}`+"\n"+`{"jsonrpc":"2.0","id":10,"method":"ping"}`), `"id":10,"result"`)
}
