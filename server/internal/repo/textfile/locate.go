package textfile

import (
	"os"
	"path/filepath"
)

// Locate returns where a name leads from a folder. On Windows \work is not absolute, but starts at the root of the folder's drive.
func Locate(folder, name string) string {
	switch {
	case filepath.IsAbs(name):
		return name
	case name != "" && os.IsPathSeparator(name[0]):
		return filepath.VolumeName(folder) + name
	}
	return filepath.Join(folder, name)
}
