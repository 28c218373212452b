package render

import (
	"fmt"
	"io"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/report"
)

// A Format is one way to write a whole report.
type Format struct {
	Name, Ext string
	Write     func(io.Writer, *report.Report) error
}

// Formats returns every format, the default first.
func Formats() []Format {
	return []Format{
		{"text", ".txt", Text},
		{"markdown", ".md", Markdown},
		{"html", ".html", HTML},
		{"junit", ".xml", JUnit},
		{"csv", ".csv", CSV},
	}
}

// FormatNames returns the names of [Formats].
func FormatNames() (names []string) {
	for _, f := range Formats() {
		names = append(names, f.Name)
	}
	return names
}

// FormatNamed finds a format by its name or its extension.
func FormatNamed(name string) (Format, error) {
	for _, f := range Formats() {
		if key := naming.Key(name); key == f.Name || "."+key == f.Ext {
			return f, nil
		}
	}
	return Format{}, fmt.Errorf("unknown format %q; %s", name, naming.Suggest(name, FormatNames()))
}
