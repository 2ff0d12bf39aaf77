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
	"freshet/server/internal/knowledge/wire"
)

const (
	maxMessageBytes = 4 << 20
	// drainTimeout is how long calls may still take after the client has closed its end.
	drainTimeout = 3 * time.Second
)

// lineFilter stands between the client and the SDK, which would end the session at a line
// that is malformed or too long, and drop the replies still due when input ends.
type lineFilter struct {
	writeMu sync.Mutex
	out     io.Writer
	calls   openCalls
}

func newTransport(in io.Reader, out io.Writer) sdk.Transport {
	filter := &lineFilter{out: out, calls: openCalls{answered: make(chan struct{}, 1)}}
	reader, writer := io.Pipe()
	go func() {
		err := filter.copyLines(writer, bufio.NewReaderSize(in, 64<<10))
		filter.calls.wait(drainTimeout)
		writer.CloseWithError(err)
	}()
	return &sdk.IOTransport{Reader: reader, Writer: filter}
}

// Write takes one whole message from the SDK.
func (f *lineFilter) Write(line []byte) (int, error) {
	written, err := f.send(line)
	message, _ := jsonrpc.DecodeMessage(line) // the SDK has just encoded it
	if _, isReply := message.(*jsonrpc.Response); isReply {
		f.calls.finish()
	}
	return written, err
}

func (*lineFilter) Close() error { return nil }

func (f *lineFilter) send(line []byte) (int, error) {
	f.writeMu.Lock()
	defer f.writeMu.Unlock()
	return f.out.Write(line)
}

// copyLines passes on the lines that the SDK can take, and answers the rest itself. It returns the error that ended the input.
func (f *lineFilter) copyLines(toSDK io.Writer, in *bufio.Reader) error {
	for {
		line, tooLong, readErr := readLine(in)
		line = bytes.TrimSpace(line)
		if tooLong {
			f.refuseOversize(line)
		} else if len(line) > 0 {
			if err := f.forward(toSDK, line); err != nil {
				return err
			}
		}
		if readErr != nil {
			return readErr
		}
	}
}

// readLine keeps only the two ends of a line that is too long, where its id and method are.
func readLine(in *bufio.Reader) (line []byte, tooLong bool, err error) {
	const kept = 256
	for {
		chunk, err := in.ReadSlice('\n')
		line = append(line, chunk...)
		tooLong = tooLong || len(line) > maxMessageBytes
		if tooLong && len(line) > 2*kept {
			line = slices.Delete(line, kept, len(line)-kept)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}

func (f *lineFilter) forward(toSDK io.Writer, line []byte) error {
	if !json.Valid(line) {
		f.replyError(nil, jsonrpc.CodeParseError, "That line is not JSON. Send one JSON-RPC message on each line.")
		return nil
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		f.replyError(line, jsonrpc.CodeInvalidRequest, "That is not a single JSON-RPC 2.0 message: "+err.Error())
		return nil
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		f.calls.start()
	}
	_, err = toSDK.Write(append(line, '\n'))
	return err
}

func (f *lineFilter) refuseOversize(ends []byte) {
	err := knowledge.Errorf(knowledge.TooLarge,
		"The message is over the limit of 4 MiB, and an entry's content can be 256 KiB at most. Send less.")
	if bytes.Contains(ends, []byte(`"tools/call"`)) {
		f.reply(ends, "result", failure(err))
	} else {
		f.replyError(ends, jsonrpc.CodeInvalidRequest, err.Error())
	}
}

const idValue = `"id"\s*:\s*(-?[1-9]\d*|0|"[\w .:-]*")`

// requestID finds the id of a message that cannot be decoded. It comes before any nested object, or after them all.
var requestID = regexp.MustCompile(`^\s*\{[^{]*?` + idValue + `|` + idValue + `[^{}]*\}\s*$`)

// reply answers a message that the SDK will never see, with its id if that can be found.
func (f *lineFilter) reply(request []byte, field string, value any) {
	id := json.RawMessage("null")
	if match := requestID.FindSubmatch(request); match != nil {
		id = slices.Concat(match[1], match[2])
	}
	response := wire.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, field: value})
	_, _ = f.send(append(response, '\n')) // a broken stream ends the session anyway
}

func (f *lineFilter) replyError(request []byte, code int64, message string) {
	f.reply(request, "error", jsonrpc.Error{Code: code, Message: message})
}

// openCalls counts the calls that are unanswered. It does not go by their ids, which a careless client may repeat.
type openCalls struct {
	count atomic.Int64
	// answered holds a signal if a call has been answered since it was last read.
	answered chan struct{}
}

func (c *openCalls) start() { c.count.Add(1) }

func (c *openCalls) finish() {
	c.count.Add(-1)
	select {
	case c.answered <- struct{}{}:
	default:
	}
}

// wait returns when every call has been answered, or at the timeout.
func (c *openCalls) wait(timeout time.Duration) {
	deadline := time.After(timeout)
	for c.count.Load() > 0 {
		select {
		case <-c.answered:
		case <-deadline:
			return
		}
	}
}

func invalidParams(err error) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
}
