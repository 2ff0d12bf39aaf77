package textfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"freshet/server/internal/knowledge"
)

// openFile is what a write in place needs of a file.
type openFile interface {
	io.WriterAt
	Truncate(size int64) error
	Sync() error
}

// copyInto writes a file in place, which is the only way to keep its hard links, or an owner that the caller is not.
func copyInto(target, draft string) error {
	file, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // what was written has been flushed
	return swapInPlace(file, target, draft)
}

// swapInPlace keeps the old text and the new beside a file for as long as that is neither.
// Their names are this write's own, so a later write does not clear what a killed one left.
func swapInPlace(file openFile, target, draft string) error {
	old, oldErr := os.ReadFile(target)
	data, err := os.ReadFile(draft)
	if err := errors.Join(oldErr, err); err != nil {
		return err
	}
	id := knowledge.NewID()
	keptOld, keptNew := beside(target, "."+id+".old"+draftSuffix), beside(target, "."+id+".new"+draftSuffix)
	err = writeDraft(keptOld, Private, writing(old))
	if err == nil {
		err = rename(draft, keptNew, nil)
	}
	if err == nil {
		err = overwrite(file, data)
		if err != nil && overwrite(file, old) != nil {
			return knowledge.Errorf(knowledge.Internal,
				"%s was written only in part (%v). Its old text is beside it in %s, and the new in %s. Copy one of them over it.",
				target, causeOf(err), filepath.Base(keptOld), filepath.Base(keptNew))
		}
	}
	_ = os.Remove(keptOld) // the file is whole, so a leftover costs only space
	_ = os.Remove(keptNew)
	return err
}

func overwrite(file openFile, data []byte) error {
	if _, err := file.WriteAt(data, 0); err != nil {
		return err
	}
	return errors.Join(file.Truncate(int64(len(data))), file.Sync())
}
