package proc

import (
	"os"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// Windows cannot signal a group, so only its leader ends.
func killGroup(leader *os.Process) error { return leader.Kill() }
