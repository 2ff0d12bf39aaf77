package textfile

import "io/fs"

// canStandIn is always true on Windows, where a new file takes its folder's permissions.
func canStandIn(string, fs.FileInfo) bool { return true }
