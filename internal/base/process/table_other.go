//go:build !linux

package process

import "time"

// CPUTime returns 0, as only Linux tells it cheaply.
func CPUTime(...*Process) time.Duration { return 0 }
