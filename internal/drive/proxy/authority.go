package proxy

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"sync"
	"time"
)

// An authority signs certificates for the hosts that are opened. Its key is only ever in memory.
type authority struct {
	root *tls.Certificate
	pem  []byte

	mu     sync.Mutex
	leaves map[string]*tls.Certificate
}

func newAuthority() (*authority, error) {
	root, err := issue(&x509.Certificate{
		// The name is unique because OpenSSL finds an issuer by name, and runs can be nested.
		Subject:  pkix.Name{CommonName: "Assay recorder " + rand.Text()},
		KeyUsage: x509.KeyUsageCertSign, IsCA: true, MaxPathLenZero: true,
	}, nil)
	if err != nil {
		return nil, err
	}
	return &authority{root: root, pem: encodePEM(root.Leaf.Raw), leaves: map[string]*tls.Certificate{}}, nil
}

// leaf returns the certificate for a host name or an IP address.
func (a *authority) leaf(name string) (_ *tls.Certificate, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.leaves[name] == nil {
		template := &x509.Certificate{
			Subject:  pkix.Name{Organization: []string{"Assay recorder"}},
			KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		}
		if ip := net.ParseIP(name); ip != nil {
			template.IPAddresses = []net.IP{ip}
		} else {
			template.DNSNames = []string{name}
		}
		a.leaves[name], err = issue(template, a.root)
	}
	return a.leaves[name], err
}

// issue gives template a new key, and has issuer sign it, or that key if issuer is nil.
// Package x509 adds the key identifiers that Python's strict checks ask for.
func issue(template *x509.Certificate, issuer *tls.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.BasicConstraintsValid = true
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(0, 0, 30)
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

func encodePEM(der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
}
