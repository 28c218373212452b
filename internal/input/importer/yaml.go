package importer

import (
	"io"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/casefile"
)

// WriteYAML writes the dataset, preceded by a comment for each suite-level loss.
func (d *Dataset) WriteYAML(w io.Writer) error {
	var comments []string
	for _, loss := range d.suiteLosses {
		comments = append(comments, "Not carried over: "+loss)
	}
	return casefile.WriteYAML(w, comments, with(strict.Node{Items: d.header}, "cases", d.cases))
}
