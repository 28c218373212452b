//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

func peakMiB(p *os.ProcessState) float64 {
	peak := float64(p.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		return peak / 1024 // it counts bytes, where the others count KiB
	}
	return peak
}
