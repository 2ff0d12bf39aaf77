package cli

import "syscall"

// detached keeps a process alive when its hook's console closes, and opens no window for it or its git.
func detached() *syscall.SysProcAttr {
	const createNoWindow = 0x08000000
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | createNoWindow}
}
