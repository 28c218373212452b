package mock

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"testing"
	"time"

	"example.com/assay/internal/testkit"
)

// newCertificate returns a certificate for every provider's host, and the PEM of the new CA that signed it.
func newCertificate(t *testing.T) (tls.Certificate, string) {
	ca := issue(t, &x509.Certificate{
		Subject: pkix.Name{CommonName: "Mock CA"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
	leaf := &x509.Certificate{Subject: pkix.Name{CommonName: "Mock providers"}}
	for _, p := range providers {
		leaf.DNSNames = append(leaf.DNSNames, p.host)
	}
	return issue(t, leaf, &ca), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ca.Leaf.Raw}))
}

// issue signs a certificate for a new key. With no issuer it signs itself.
func issue(t *testing.T, template *x509.Certificate, issuer *tls.Certificate) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testkit.Must(t, err)
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	testkit.Must(t, err)
	leaf, err := x509.ParseCertificate(der)
	testkit.Must(t, err)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}
