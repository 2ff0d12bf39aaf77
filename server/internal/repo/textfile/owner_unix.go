//go:build unix

package textfile

import (
	"io/fs"
	"os"
	"syscall"
)

// canStandIn gives a draft the owner of the file that it is to replace. It reports false if a rename would lose something.
func canStandIn(draft string, old fs.FileInfo) bool {
	stat := old.Sys().(*syscall.Stat_t)
	return stat.Nlink == 1 && os.Chown(draft, int(stat.Uid), int(stat.Gid)) == nil
}
