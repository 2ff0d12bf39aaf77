package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

// fullDisk is a file that cannot grow past room. With isUsedUp, overwriting takes room too, as where blocks are copied on write.
type fullDisk struct {
	*os.File
	room     int
	isUsedUp bool
}

func (d *fullDisk) WriteAt(data []byte, at int64) (int, error) {
	written := Must(d.File.WriteAt(data[:min(len(data), d.room)], at))
	if d.isUsedUp {
		d.room -= written
	}
	if written < len(data) {
		return written, syscall.ENOSPC
	}
	return written, nil
}

func writeOnFullDisk(t *testing.T, disk *fullDisk) (Folder, error) {
	folder := NewFolder(t)
	folder.Write("a.md", "old text")
	folder.Write("draft", "a much longer text")
	disk.File = Must(os.OpenFile(folder.Path("a.md"), os.O_WRONLY, 0))
	defer func() { OK(t, disk.Close()) }()
	return folder, swapInPlace(disk, folder.Path("a.md"), folder.Path("draft"))
}

func TestAWriteInPlaceThatRunsOutOfRoomPutsTheOldTextBack(t *testing.T) {
	folder, err := writeOnFullDisk(t, &fullDisk{room: 12})
	Equal(t, errors.Is(err, syscall.ENOSPC), true)
	Equal(t, []any{folder.Read("a.md"), len(Must(os.ReadDir(folder.Dir)))}, []any{"old text", 1})
}

func TestAWriteInPlaceThatCannotBeUndoneKeepsBothTexts(t *testing.T) {
	folder, err := writeOnFullDisk(t, &fullDisk{room: 4, isUsedUp: true})
	// A later write must not clear them.
	OK(t, At(folder.Path("a.md"), Shared).Rewrite(t.Context(), "a mutext", "later"))
	for pattern, want := range map[string]string{".a.md.*.old.*": "old text", ".a.md.*.new.*": "a much longer text"} {
		name := filepath.Base(Must(filepath.Glob(folder.Path(pattern)))[0])
		Refused(t, err, knowledge.Internal, name)
		Equal(t, folder.Read(name), want)
	}
}
