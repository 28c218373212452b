package proxy

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"
)

// preload makes Node use the proxy. Before version 22 nothing else can.
//
//go:embed preload.cjs
var preload []byte

// What preload shares with this package.
const (
	nodeProxy     = "NODE_ASSAY_PROXY" // the variable that holds the proxy's URL
	noReplyHeader = "Assay-No-Reply"   // asks that a CONNECT be granted in silence
)

// preloadNode writes preload to dir, and returns the variable that loads it before the user's own options.
func (p Program) preloadNode(dir string) (variable string, err error) {
	path := filepath.Join(dir, "preload.cjs")
	quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(path) + `"`
	return strings.TrimSpace("NODE_OPTIONS=--require " + quoted + " " + p.getenv("NODE_OPTIONS")), os.WriteFile(path, preload, 0o600)
}
