package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"

	"freshet/server/internal/files/exchange"
	"freshet/server/internal/repo/textfile"
)

// interruptibly waits for work that may block on a pipe, which no context can end. After an interrupt the process is about to exit.
func interruptibly[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := work()
		done <- outcome{value, err}
	}()
	select {
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	case o := <-done:
		return o.value, o.err
	}
}

// openInput opens a file named on the command line, where - is standard input.
func (a *application) openInput(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(a.In), nil
	}
	file, err := os.Open(a.onDisk(name))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, textfile.ReadError(err))
	}
	return file, nil
}

// jsonLines is an input that can be read more than once.
type jsonLines struct {
	io.ReaderAt
	size    int64
	discard func()
}

// openJSONLines returns a regular file as it is, and a copy of what comes through a pipe.
func (a *application) openJSONLines(name string) (jsonLines, error) {
	in, err := a.openInput(name)
	if err != nil {
		return jsonLines{}, err
	}
	closeInput := func() { _ = in.Close() } // it is only read
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return jsonLines{file, info.Size(), closeInput}, nil
		}
	}
	defer closeInput()
	copied, err := textfile.NewTemporary()
	if err != nil {
		return jsonLines{}, err
	}
	counted := &io.LimitedReader{R: in, N: math.MaxInt64}
	// A line with no end must not fill the disk.
	if err := exchange.CheckLineLengths(name, io.TeeReader(counted, copied)); err != nil {
		copied.Discard()
		return jsonLines{}, err
	}
	return jsonLines{copied, math.MaxInt64 - counted.N, copied.Discard}, nil
}
