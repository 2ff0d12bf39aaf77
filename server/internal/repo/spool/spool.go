// Package spool keeps a stream so that it can be read more than once, without holding much of it in memory.
package spool

import (
	"bytes"
	"context"
	"io"
	"os"

	"freshet/server/internal/knowledge"
)

const maxBytesInMemory = 4 << 20

// File is what has been written to it: in memory while that is little, and then in a temporary file. The zero value is empty.
type File struct {
	memory []byte
	disk   *os.File
	size   int64
}

// Size is the number of bytes written.
func (f *File) Size() int64 { return f.size }

func (f *File) Write(data []byte) (int, error) {
	f.size += int64(len(data))
	if f.disk == nil && len(f.memory)+len(data) <= maxBytesInMemory {
		f.memory = append(f.memory, data...)
		return len(data), nil
	}
	if err := f.writeToDisk(data); err != nil {
		return 0, knowledge.Errorf(knowledge.Internal,
			"A large input is kept in a temporary file, and that failed (%v). Set $TMPDIR to a folder that has room.", err)
	}
	return len(data), nil
}

func (f *File) writeToDisk(data []byte) (err error) {
	if f.disk == nil {
		if f.disk, err = os.CreateTemp("", "freshet-"); err != nil {
			return err
		}
		// Then not even a crash leaves it behind. Windows refuses, and Close removes it there.
		_ = os.Remove(f.disk.Name())
		data = append(f.memory, data...)
		f.memory = nil
	}
	_, err = f.disk.Write(data)
	return err
}

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(data []byte, offset int64) (int, error) {
	if f.disk == nil {
		return bytes.NewReader(f.memory).ReadAt(data, offset)
	}
	return f.disk.ReadAt(data, offset)
}

// Discard frees the disk.
func (f *File) Discard() {
	if f.disk != nil {
		_ = f.disk.Close() // nobody needs what it held
		_ = os.Remove(f.disk.Name())
	}
}

// Until returns a reader that fails once ctx has ended, so that a long pass over it ends too.
func Until(ctx context.Context, in io.ReaderAt) io.ReaderAt { return cancellable{ctx, in} }

type cancellable struct {
	ctx context.Context
	in  io.ReaderAt
}

func (c cancellable) ReadAt(data []byte, offset int64) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.in.ReadAt(data, offset)
}
