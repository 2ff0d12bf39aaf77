package lsp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"

	"freshet/server/internal/knowledge"
)

const (
	// MaxFrameBytes is the size of the largest message that is read. It holds the largest instruction file, escapes and all.
	MaxFrameBytes = 12 << 20
	// bufferBytes bounds a line of a header, and how much of a larger message is searched for its id.
	bufferBytes = 4096
	// idTimeout is how long that much of it may take to arrive.
	idTimeout = 250 * time.Millisecond
)

// stream is the library's framing with a reader of its own. That one holds a gigabyte, and hangs up on a frame that is not JSON-RPC.
type stream struct {
	jsonrpc2.Stream
	in *bufio.Reader
	// editorLeft ends the server at once, without waiting for calls that nobody will hear.
	editorLeft func()
}

func newStream(in io.Reader, out io.Writer, editorLeft func()) stream {
	return stream{Stream: jsonrpc2.NewStream(stdio{in, out}), in: bufio.NewReaderSize(in, bufferBytes), editorLeft: editorLeft}
}

type stdio struct {
	io.Reader
	io.Writer
}

func (stdio) Close() error { return nil }

// Read returns the next message, and answers any before it that are too large or malformed.
func (s stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, size, err := s.readFrame(ctx)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			s.editorLeft()
		}
		if message != nil || err != nil {
			return message, size, err
		}
	}
}

// readFrame returns no message for a frame that it has refused.
func (s stream) readFrame(ctx context.Context) (jsonrpc2.Message, int64, error) {
	size, err := s.readHeader()
	if err != nil {
		return nil, 0, err
	}
	if size > MaxFrameBytes {
		return nil, size, s.skip(ctx, size)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(s.in, body); err != nil {
		return nil, size, err
	}
	message, err := jsonrpc2.DecodeMessage(body)
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		s.refuse(ctx, jsonrpc2.ID{}, refusal)
		return nil, size, nil
	}
	return message, size, err
}

// readHeader returns the Content-Length. After a bad header there is no telling where the next frame starts, so that ends the server.
func (s stream) readHeader() (int64, error) {
	size := int64(-1)
	for {
		line, err := s.in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return 0, knowledge.Errorf(knowledge.TooLarge, "A line of a message's header has more than %d bytes.", bufferBytes)
		}
		if err != nil {
			return 0, err
		}
		field := strings.TrimSpace(string(line))
		if field == "" && size >= 0 {
			return size, nil
		}
		name, value, isField := strings.Cut(field, ":")
		if isField && strings.EqualFold(name, "Content-Length") {
			size, err = strconv.ParseInt(strings.TrimSpace(value), 10, 64)
		}
		if !isField || err != nil {
			return 0, jsonrpc2.ErrInvalidHeader
		}
	}
}

// skip refuses a frame as soon as its id is known, and then reads past it.
func (s stream) skip(ctx context.Context, size int64) error {
	refusal := rpcError(knowledge.Errorf(knowledge.TooLarge,
		"The message has %d bytes and the limit is %d. Send less at a time.", size, MaxFrameBytes))
	var once sync.Once
	refuseOnce := func(id jsonrpc2.ID) { once.Do(func() { s.refuse(ctx, id, refusal) }) }
	timeout := time.AfterFunc(idTimeout, func() { refuseOnce(jsonrpc2.ID{}) })
	defer timeout.Stop()
	start, _ := s.in.Peek(bufferBytes) // the copy below meets the same failure
	refuseOnce(idIn(start))
	_, err := io.CopyN(io.Discard, s.in, size)
	return err
}

func (s stream) refuse(ctx context.Context, id jsonrpc2.ID, refusal error) {
	_, _ = s.Write(ctx, jsonrpc2.NewResponse(id, nil, refusal)) // fails only once the editor has gone
}

// idIn finds a message's id in its first bytes. It returns the null id if they do not have it.
func idIn(start []byte) jsonrpc2.ID {
	decoder := json.NewDecoder(bytes.NewReader(start))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return jsonrpc2.ID{}
	}
	for {
		var value any
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return jsonrpc2.ID{}
		}
		if key != "id" {
			continue
		}
		switch id := value.(type) {
		case float64:
			return jsonrpc2.NewNumberID(int64(id))
		case string:
			return jsonrpc2.NewStringID(id)
		}
	}
}
