package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/wire"
)

const (
	maxMessageBytes = 4 << 20
	// drainWait is how long calls may still take after the client has closed its end.
	drainWait = 3 * time.Second
)

// gate stands between the client and the SDK, which would end the session at a line
// that is malformed or too long, and drop the replies still due when input ends.
type gate struct {
	mu         sync.Mutex
	out        io.Writer
	unanswered atomic.Int64
}

func newTransport(in io.Reader, out io.Writer) sdk.Transport {
	g := &gate{out: out}
	admitted, admit := io.Pipe()
	go func() { admit.CloseWithError(g.screen(bufio.NewReaderSize(in, 64<<10), admit)) }()
	return &sdk.IOTransport{Reader: admitted, Writer: g}
}

// Write takes one whole message from the SDK. This server makes no calls, so one with an id is a reply.
func (g *gate) Write(message []byte) (int, error) {
	if bytes.HasPrefix(message, []byte(`{"jsonrpc":"2.0","id"`)) {
		defer g.unanswered.Add(-1)
	}
	return g.send(message)
}

func (g *gate) send(message []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.out.Write(message)
}

func (*gate) Close() error { return nil }

func (g *gate) screen(in *bufio.Reader, admit io.Writer) error {
	for {
		line, tooLong, err := readLine(in)
		if tooLong {
			g.refuseOversize(line)
		} else if line = bytes.TrimSpace(line); len(line) > 0 && g.isWellFormed(line) {
			if _, err := admit.Write(append(line, '\n')); err != nil {
				return err
			}
		}
		if err != nil {
			for deadline := time.Now().Add(drainWait); g.unanswered.Load() > 0 && time.Now().Before(deadline); {
				time.Sleep(2 * time.Millisecond)
			}
			return err
		}
	}
}

// readLine keeps only the two ends of a line that is too long, where its id and method are.
func readLine(in *bufio.Reader) (line []byte, tooLong bool, err error) {
	const kept = 256
	for {
		chunk, err := in.ReadSlice('\n')
		line = append(line, chunk...)
		if tooLong = tooLong || len(line) > maxMessageBytes; tooLong && len(line) > 2*kept {
			line = slices.Delete(line, kept, len(line)-kept)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}

func (g *gate) isWellFormed(line []byte) bool {
	message, err := jsonrpc.DecodeMessage(line)
	switch {
	case !json.Valid(line):
		g.reply(nil, "error", jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "That line is not JSON. Send one JSON-RPC message on each line."})
	case err != nil:
		g.reply(line, "error", jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "That is not a single JSON-RPC 2.0 message: " + err.Error()})
	default:
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			g.unanswered.Add(1)
		}
		return true
	}
	return false
}

func (g *gate) refuseOversize(ends []byte) {
	err := knowledge.Errorf(knowledge.TooLarge, "The message is over the limit of 4 MiB, and an entry's content can be 256 KiB at most. Send less.")
	if bytes.Contains(ends, []byte(`"tools/call"`)) {
		g.reply(ends, "result", failure(err))
	} else {
		g.reply(ends, "error", jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: err.Error()})
	}
}

const idValue = `"id"\s*:\s*(-?[1-9]\d*|0|"[\w .:-]*")`

// A request's own id comes before any nested object, or after them all.
var requestID = regexp.MustCompile(`^\s*\{[^{]*?` + idValue + `|` + idValue + `[^{}]*\}\s*$`)

// reply answers a message that the SDK will never see, with its id if that can be found.
func (g *gate) reply(request []byte, field string, value any) {
	id := json.RawMessage("null")
	if match := requestID.FindSubmatch(request); match != nil {
		id = slices.Concat(match[1], match[2])
	}
	_, _ = g.send(append(wire.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, field: value}), '\n')) // a broken stream ends the session anyway
}

func invalidParams(err error) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
}
