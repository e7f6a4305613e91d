package lab

import "syscall"

// endWithLab has the kernel end a child even if the lab is killed outright.
func endWithLab(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
