package proxy

import (
	"syscall"
	"unsafe"
)

// systemRoots returns the certificates in the system's store of roots, as PEM.
func systemRoots() (certs []byte) {
	name, _ := syscall.UTF16PtrFromString("ROOT")
	store, err := syscall.CertOpenSystemStore(0, name)
	if err != nil {
		return nil
	}
	defer syscall.CertCloseStore(store, 0)
	for cert, _ := syscall.CertEnumCertificatesInStore(store, nil); cert != nil; cert, _ = syscall.CertEnumCertificatesInStore(store, cert) {
		certs = append(certs, encodePEM(unsafe.Slice(cert.EncodedCert, cert.Length))...)
	}
	return certs
}
