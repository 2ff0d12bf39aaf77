package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
)

const (
	maxMessageBytes = 4 << 20
	// idWithin is how many bytes at each end of a refused line are searched for its id.
	idWithin = 256
	// drainTimeout is how long calls may still take after the client has closed its end.
	drainTimeout = 3 * time.Second
)

// MessageLimits also bound a batch of calls, which a team's server counts as one request against its rate limit.
var MessageLimits = wire.Limits{Objects: 500, Values: 20_000}

var errLongLine = knowledge.Errorf(knowledge.TooLarge,
	"The message is over the limit of 4 MiB, and an entry's content can be 256 KiB at most. Send less.")

// lineFilter stands between the client and the SDK, which would end the session at a line
// that is malformed or too long, and drop the replies still due when input ends.
type lineFilter struct {
	writeMu sync.Mutex
	out     io.Writer
	// openCalls is held once for each unanswered call. It does not go by their ids, which a careless client may repeat.
	openCalls *semaphore.Weighted
}

func newTransport(in io.Reader, out io.Writer) sdk.Transport {
	filter := &lineFilter{out: out, openCalls: semaphore.NewWeighted(math.MaxInt64)}
	reader, writer := io.Pipe()
	go func() {
		err := filter.copyLines(writer, bufio.NewReaderSize(in, maxMessageBytes))
		draining, stop := context.WithTimeout(context.Background(), drainTimeout)
		defer stop()
		_ = filter.openCalls.Acquire(draining, math.MaxInt64) // the input ends either way
		writer.CloseWithError(err)
	}()
	return &sdk.IOTransport{Reader: reader, Writer: filter}
}

// Write takes one whole message from the SDK.
func (f *lineFilter) Write(line []byte) (int, error) {
	written, err := f.send(line)
	message, _ := jsonrpc.DecodeMessage(line) // the SDK has just encoded it
	if _, isReply := message.(*jsonrpc.Response); isReply {
		f.openCalls.Release(1)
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
		line, readErr := in.ReadSlice('\n')
		if errors.Is(readErr, bufio.ErrBufferFull) {
			readErr = f.skipLongLine(line, in)
		} else if err := f.forward(toSDK, bytes.TrimSpace(line)); err != nil {
			return err
		}
		if readErr != nil {
			return readErr
		}
	}
}

// skipLongLine refuses a line at once if it starts with its id, and otherwise at its end, where the id is then.
func (f *lineFilter) skipLongLine(start []byte, rest *bufio.Reader) error {
	ends := slices.Clone(start[:idWithin])
	isRefused := leadingID.Match(ends)
	if isRefused {
		f.refuseOversize(ends, errLongLine)
	}
	tail := slices.Clone(start[len(start)-idWithin:])
	for {
		piece, err := rest.ReadSlice('\n')
		tail = append(tail[max(0, len(tail)-idWithin):], piece[max(0, len(piece)-idWithin):]...)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if !isRefused {
			f.refuseOversize(append(ends, tail...), errLongLine)
		}
		return err
	}
}

func (f *lineFilter) forward(toSDK io.Writer, line []byte) error {
	if len(line) == 0 {
		return nil
	}
	if err := MessageLimits.Check(bytes.NewReader(line)); knowledge.CodeOf(err) == knowledge.TooLarge {
		f.refuseOversize(line, err)
		return nil
	} else if err != nil {
		f.replyError(nil, jsonrpc.CodeParseError, "That line is not JSON. Send one JSON-RPC message on each line.")
		return nil
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		f.replyError(line, jsonrpc.CodeInvalidRequest, "That is not a single JSON-RPC 2.0 message: "+err.Error())
		return nil
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		f.openCalls.TryAcquire(1) // there is always room
	}
	_, err = toSDK.Write(slices.Concat(line, []byte("\n")))
	return err
}

func (f *lineFilter) refuseOversize(request []byte, err error) {
	if bytes.Contains(request, []byte(`"tools/call"`)) {
		f.reply(request, "result", failure(err))
	} else {
		f.replyError(request, jsonrpc.CodeInvalidRequest, err.Error())
	}
}

const idValue = `"id"\s*:\s*(-?[1-9]\d*|0|"[\w .:-]*")`

// The id of a message that cannot be decoded comes before any nested object, or after them all.
var (
	leadingID  = regexp.MustCompile(`^\s*\{[^{]*?` + idValue)
	trailingID = regexp.MustCompile(idValue + `[^{}]*\}\s*$`)
)

// reply answers a message that the SDK will never see, with its id if that can be found.
func (f *lineFilter) reply(request []byte, field string, value any) {
	id := json.RawMessage("null")
	if match := leadingID.FindSubmatch(request[:min(len(request), idWithin)]); match != nil {
		id = match[1]
	} else if match := trailingID.FindSubmatch(request[max(0, len(request)-idWithin):]); match != nil {
		id = match[1]
	}
	response := wire.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, field: value})
	_, _ = f.send(append(response, '\n')) // a broken stream ends the session anyway
}

func (f *lineFilter) replyError(request []byte, code int64, message string) {
	f.reply(request, "error", jsonrpc.Error{Code: code, Message: message})
}

func invalidParams(err error) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
}
