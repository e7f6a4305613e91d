//go:build !unix

package usage

import "time"

// CPU reports that the processor time is not known on this system.
func CPU() (user, system time.Duration, ok bool) { return 0, 0, false }
