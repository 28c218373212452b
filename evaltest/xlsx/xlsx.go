// Package xlsx lets a suite read its cases from Excel workbooks:
//
//	evaltest.Run(t, evaltest.Suite{Dataset: "datasets/cases.xlsx", Workbook: xlsx.Read})
//
// It is separate from evaltest so that only suites that read workbooks have to build excelize.
package xlsx

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"example.com/assay/evaltest/sheet"
	"example.com/assay/internal/base/text"
)

// This package parses cells itself, and uses excelize only to format them. The excelize
// reader allocates every empty cell, and silently truncates a damaged sheet.

// Read returns the sheets of the xlsx file in data, with each cell as it is
// displayed. Use it as the Workbook of an evaltest.Suite.
func Read(data []byte) ([]sheet.Sheet, error) {
	a, err := openArchive(data)
	if err != nil {
		return nil, err
	}
	b := &book{archive: a}
	if err := b.readIndex(); err != nil {
		return nil, err
	}
	if err := a.checkPacking(append(b.sheetParts, b.stringsPart, b.stylesPart)); err != nil {
		return nil, err
	}
	if err := b.readStrings(); err != nil {
		return nil, err
	}
	if b.formats, err = readFormats(a, b.stylesPart, b.date1904); err != nil {
		return nil, err
	}
	for i := range b.sheets {
		if err := b.readSheet(&b.sheets[i], b.sheetParts[i]); err != nil {
			return nil, fmt.Errorf("the sheet %q: %w", b.sheets[i].Name, err)
		}
	}
	return b.sheets, nil
}

// A book is a workbook that is being read.
type book struct {
	*archive
	sheets                  []sheet.Sheet
	sheetParts              []string
	stringsPart, stylesPart string // "" if it has none
	date1904                bool
	// uncalculated is set if the file asks for its formulas to be computed on opening,
	// as files written by libraries do.
	uncalculated bool

	strings []sharedString
	formats *formats
	// written counts the cells in the file, and merged those that merged ranges add.
	written, merged int
}

type sharedString struct {
	text string
	used bool
}

// readIndex finds the sheets and the parts that they share.
func (b *book) readIndex() error {
	top, err := b.relations("")
	if err != nil {
		return err
	}
	index := cmp.Or(top.byType["officeDocument"], "xl/workbook.xml")
	parts, err := b.relations(index)
	if err != nil {
		return err
	}
	b.stringsPart, b.stylesPart = b.existing(parts.byType["sharedStrings"], "xl/sharedStrings.xml"), b.existing(parts.byType["styles"], "xl/styles.xml")
	return b.scan(index, func(_ *scanner, e xml.StartElement) error {
		switch e.Name.Local {
		case "workbookPr":
			b.date1904 = b.date1904 || isTrue(attribute(e, "date1904"))
		case "calcPr":
			b.uncalculated = isTrue(attribute(e, "fullCalcOnLoad"))
		case "sheet":
			b.sheets = append(b.sheets, sheet.Sheet{Name: attribute(e, "name"), Hidden: cmp.Or(attribute(e, "state"), "visible") != "visible"})
			b.sheetParts = append(b.sheetParts, parts.byID[attribute(e, "id")])
		}
		return nil
	})
}

func (b *book) readStrings() error {
	if b.stringsPart == "" {
		return nil
	}
	return b.scan(b.stringsPart, func(s *scanner, e xml.StartElement) error {
		if e.Name.Local != "si" {
			return nil
		}
		content, err := s.richText()
		b.strings = append(b.strings, sharedString{text: tidy(content)})
		return err
	})
}

// tidy trims a text and normalises its line endings. Shared strings are tidied
// once, so that no cell needs its own copy.
func tidy(s string) string { return text.Trim(text.LF(s)) }

func isTrue(s string) bool { return s == "1" || strings.EqualFold(s, "true") }
