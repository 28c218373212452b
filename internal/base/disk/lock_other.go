//go:build !unix

package disk

// Lock does not wait, as only Unix can lock a folder.
func Lock(string) (unlock func()) { return func() {} }
