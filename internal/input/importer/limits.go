package importer

import (
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/importer/nunjucks"
)

// limits keep a small file from standing for more than the memory holds, through references,
// templates or combinations. They count values as [strict.Node.Size] does.
type limits struct {
	made     int           // the values that the conversion has made
	given    int           // those in the files that it has read
	seen     map[file]bool // those files
	budget   nunjucks.Budget
	tooLarge bool
}

const (
	freeValues  = 1_000_000 // how many values any file may stand for
	maxGrowth   = 50        // and how many more for each of its own
	maxNesting  = 10        // of references, and of sets of assertions
	maxVariants = 1000
)

// credit allows for what a file holds, the first time that it is read.
func (l *limits) credit(f file, content *strict.Node) {
	if l.seen == nil {
		l.seen = map[file]bool{}
	}
	if !l.seen[f] {
		l.seen[f], l.given = true, l.given+content.Size()
	}
}

// afford reports whether that many more values may be made. After one refusal, the conversion fails.
func (l *limits) afford(values int) bool {
	l.made += values
	l.tooLarge = l.tooLarge || l.made > freeValues+maxGrowth*l.given
	return !l.tooLarge
}
