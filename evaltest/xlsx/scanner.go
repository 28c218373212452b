package xlsx

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
)

// A scanner streams one part's XML, so that only what is kept takes memory.
type scanner struct {
	dec   *xml.Decoder
	depth int
}

func scan(r io.Reader, visit func(*scanner, xml.StartElement) error) error {
	s := &scanner{dec: xml.NewDecoder(r)}
	s.dec.CharsetReader = charset.NewReaderLabel
	for empty := true; ; {
		token, err := s.next()
		if e, ok := token.(xml.StartElement); ok {
			empty, err = false, visit(s, e)
		}
		switch {
		case errors.Is(err, io.EOF) && empty:
			return io.ErrUnexpectedEOF
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}

// next returns the next token. It returns io.EOF only if every element has been closed.
func (s *scanner) next() (xml.Token, error) {
	token, err := s.dec.RawToken()
	switch token.(type) {
	case xml.StartElement:
		s.depth++
	case xml.EndElement:
		s.depth--
	}
	if errors.Is(err, io.EOF) && s.depth != 0 {
		err = io.ErrUnexpectedEOF
	}
	return token, err
}

// within reads to the end of the element that has just started, and calls visit
// for each token that visit has not already consumed.
func (s *scanner) within(visit func(xml.Token) error) error {
	for depth := s.depth; s.depth >= depth; {
		token, err := s.next()
		if err == nil {
			err = visit(token)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// children is like [scanner.within], but visits only start elements.
func (s *scanner) children(visit func(name string) error) error {
	return s.within(func(token xml.Token) error {
		if e, ok := token.(xml.StartElement); ok {
			return visit(e.Name.Local)
		}
		return nil
	})
}

// text returns the text of the element that has just started.
func (s *scanner) text() (string, error) {
	var b strings.Builder
	err := s.within(func(token xml.Token) error {
		data, _ := token.(xml.CharData)
		b.Write(data)
		return nil
	})
	return b.String(), err
}

// richText joins the runs of a rich text, leaving out its phonetic guides.
func (s *scanner) richText() (string, error) {
	var runs []string
	err := s.children(func(name string) error {
		if name != "t" && name != "rPh" {
			return nil
		}
		run, err := s.text()
		if name == "t" {
			runs = append(runs, run)
		}
		return err
	})
	return unescape(strings.Join(runs, "")), err
}

// escape is how a workbook writes a character that XML cannot hold.
var escape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func unescape(s string) string {
	if !strings.Contains(s, "_x") {
		return s
	}
	return escape.ReplaceAllStringFunc(s, func(match string) string {
		r, _ := strconv.ParseUint(match[2:6], 16, 16) // four digits always parse
		return string(rune(r))
	})
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
