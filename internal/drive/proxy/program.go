package proxy

import (
	"os"
	"path/filepath"
	"strings"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/text"
)

// A Program is the setting that a child would have run in with no proxy.
type Program struct {
	// Dir is its working folder.
	Dir string
	// Env is what the target adds to this process's environment.
	Env map[string]string
	// Blank lists the variables that the target means to be empty, which get no stand-in.
	Blank []string
	// Recorded lists hosts that it is known to have called.
	Recorded []string

	dotenv map[string]string
}

// getenv returns the value that the program would have for the first of names that
// is set. The target's own variables come before all that are inherited.
func (p Program) getenv(names ...string) string {
	own := false
	for _, name := range names {
		value, ok := p.Env[name]
		if own = own || ok; value != "" {
			return strings.TrimSpace(value)
		}
	}
	for _, name := range names {
		if value := os.Getenv(name); value != "" && !own {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// has reports whether any of the variables is set, or may be once the program has loaded its .env file.
func (p Program) has(names ...string) bool {
	for _, name := range names {
		if p.getenv(name) != "" || p.dotenv[name] != "" {
			return true
		}
	}
	return false
}

var assignment = text.LazyRegexp(`(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*["']?([^\s"'#]*)`)

// readDotenv returns the variables in the nearest .env file within the repository.
// They are never passed on. They tell which hosts to open, which keys need no stand-in, and what to mask.
func (p Program) readDotenv() map[string]string {
	dir, _ := filepath.Abs(p.Dir)
	top, values := disk.Repository(dir), map[string]string{}
	for dir != top && dir != filepath.Dir(dir) && !isFile(filepath.Join(dir, ".env")) {
		dir = filepath.Dir(dir)
	}
	if path := filepath.Join(dir, ".env"); isFile(path) {
		for _, m := range assignment().FindAllStringSubmatch(string(p.read(path)), -1) {
			values[m[1]] = m[2]
		}
	}
	return values
}

// Dotenv returns the variables of the program's .env file, as os.Environ would.
func (p Program) Dotenv() (environ []string) {
	for name, value := range p.readDotenv() {
		environ = append(environ, name+"="+value)
	}
	return environ
}

// isFile is false for a folder, such as a virtual environment, and for a pipe, which a read could hang on.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// read returns what the program could read at path: a file, or all those in a folder.
func (p Program) read(path string) (data []byte) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.Dir, path)
	}
	paths := []string{path}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(path, entry.Name()))
	}
	for _, path := range paths {
		if isFile(path) {
			content, _ := os.ReadFile(path)
			data = append(append(data, content...), '\n')
		}
	}
	return data
}
