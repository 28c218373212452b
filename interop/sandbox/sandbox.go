// Package sandbox keeps tests from running where an SDK could reach a real provider.
// The script beside it, run, makes a place where none can.
package sandbox

import (
	_ "embed" // for hosts
	"errors"
	"log"
	"net"
	"os"
	"slices"
)

//go:embed hosts
var hosts string

// Require ends the process unless it is in the sandbox.
func Require() {
	if err := check(); err != nil {
		log.Fatalf("%v; run these tests with make interop, or under interop/sandbox/run", err)
	}
}

func check() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }) {
		return errors.New("this network has more than loopback")
	}
	mounted, err := os.ReadFile("/etc/hosts")
	if err == nil && string(mounted) != hosts {
		return errors.New("the providers' names do not lead to the mock")
	}
	return err
}
