package proxy

import (
	"cmp"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
)

// nodeRoots names a file that adds to the usual roots. The files of the other rootVariables replace them.
const nodeRoots = "NODE_EXTRA_CA_CERTS"

var rootVariables = []string{
	nodeRoots, "SSL_CERT_FILE", "NIX_SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "HTTPLIB2_CA_CERTS",
	"AWS_CA_BUNDLE", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", "DENO_CERT",
}

// trust writes bundles to dir in which ca joins the roots that the program would
// have had, and returns the variables that name them.
func (p Program) trust(dir string, ca []byte) (env []string, err error) {
	usual := cmp.Or(p.getenv("SSL_CERT_FILE"), p.getenv("CURL_CA_BUNDLE"))
	written := map[string]string{} // by source
	for _, name := range rootVariables {
		source := p.getenv(name)
		if name != nodeRoots {
			source = cmp.Or(source, usual, theSystem)
		}
		if written[source] == "" {
			written[source] = filepath.Join(dir, strings.ToLower(name)+".pem")
			if err := os.WriteFile(written[source], append(p.roots(source), ca...), 0o600); err != nil {
				return nil, err
			}
		}
		env = append(env, name+"="+written[source])
	}
	return env, nil
}

// theSystem stands for the system's roots, where a path could be.
const theSystem = "\x00"

// roots returns the certificates in a file or a folder. It leaves out whatever else
// is there, as a bundle can hold a key.
func (p Program) roots(source string) (certs []byte) {
	var data []byte
	if source == theSystem {
		data = systemRoots()
		for _, dir := range filepath.SplitList(p.getenv("SSL_CERT_DIR")) {
			data = append(data, p.read(dir)...)
		}
	} else if source != "" {
		data = p.read(source)
	}
	seen := map[string]bool{}
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if strings.HasSuffix(block.Type, "CERTIFICATE") && !seen[string(block.Bytes)] {
			seen[string(block.Bytes)] = true
			certs = append(certs, pem.EncodeToMemory(block)...)
		}
	}
	return certs
}
