package textfile

import (
	"os"

	"freshet/server/internal/knowledge"
)

// Temporary is a file that keeps a large stream, so that it can be read more than once.
type Temporary struct{ file *os.File }

// NewTemporary makes an empty one in $TMPDIR.
func NewTemporary() (Temporary, error) {
	file, err := os.CreateTemp("", "freshet-")
	if err != nil {
		return Temporary{}, noRoom(err)
	}
	// Then not even a crash leaves it behind. Windows refuses, and Discard removes it there.
	_ = os.Remove(file.Name())
	return Temporary{file}, nil
}

func (t Temporary) Write(data []byte) (int, error) {
	count, err := t.file.Write(data)
	if err != nil {
		return count, noRoom(err)
	}
	return count, nil
}

// ReadAt implements io.ReaderAt.
func (t Temporary) ReadAt(data []byte, offset int64) (int, error) { return t.file.ReadAt(data, offset) }

// Discard frees the disk, and fails any later read.
func (t Temporary) Discard() {
	_ = t.file.Close() // nobody needs what it held
	_ = os.Remove(t.file.Name())
}

func noRoom(err error) error {
	return knowledge.Errorf(knowledge.Internal,
		"A large input is kept in a temporary file, and that failed (%v). Set $TMPDIR to a folder that has room.", err)
}
