package xlsx

import (
	"cmp"
	"encoding/xml"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// formats renders values according to their cells' number formats. excelize can only
// format a cell, so each value is put in a cell of a scratch workbook and read back.
type formats struct {
	scratch *excelize.File
	ids     []int          // the number format of each of the file's styles
	codes   map[int]string // the file's own formats, by id
	made    map[int]format // by id
}

type format struct {
	style int // in the scratch workbook
	// before and after are what the format adds around a text value.
	before, after string
}

const scratchSheet, scratchCell = "Sheet1", "A1"

func readFormats(a *archive, part string, date1904 bool) (*formats, error) {
	scratch := excelize.NewFile(excelize.Options{ShortDatePattern: "yyyy-mm-dd"}) // the file leaves this pattern to the reader's locale
	f := &formats{scratch: scratch, codes: map[int]string{}, made: map[int]format{}}
	if err := scratch.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &date1904}); err != nil || part == "" {
		return f, err
	}
	list := "" // the list being scanned; other lists have elements with the same names
	return f, a.scan(part, func(s *scanner, e xml.StartElement) error {
		id, _ := strconv.Atoi(attribute(e, "numFmtId")) // 0 is the general format
		switch name := e.Name.Local; {
		case s.depth == 2:
			list = name
		case list == "numFmts" && name == "numFmt":
			f.codes[id] = cmp.Or(attribute(e, "formatCode16"), attribute(e, "formatCode"))
		case list == "cellXfs" && name == "xf":
			f.ids = append(f.ids, id)
		}
		return nil
	})
}

// find returns the format of a cell's style, or the general one.
func (f *formats) find(style string) (format, error) {
	i, _ := strconv.Atoi(cmp.Or(style, "0"))
	if i <= 0 || i >= len(f.ids) {
		return format{}, nil
	}
	id := f.ids[i]
	made, ok := f.made[id]
	if ok {
		return made, nil
	}
	wanted := excelize.Style{Font: &excelize.Font{Bold: true}} // with an empty style, excelize would not format numbers
	if code := f.codes[id]; code != "" {
		wanted.CustomNumFmt = &code
	} else if id < 164 { // ids from 164 up are custom formats
		wanted.NumFmt = id
	}
	var err error
	if made.style, err = f.scratch.NewStyle(&wanted); err != nil {
		return made, err
	}
	const standIn = "\ue000"
	shown, err := f.apply(standIn, made)
	if before, after, ok := strings.Cut(shown, standIn); ok && !strings.Contains(after, standIn) {
		made.before, made.after = strings.TrimLeft(before, " "), strings.TrimRight(after, " ")
	}
	f.made[id] = made
	return made, err
}

func (f *formats) apply(value string, as format) (string, error) {
	if err := f.scratch.SetCellStyle(scratchSheet, scratchCell, scratchCell, as.style); err != nil {
		return "", err
	}
	if err := f.scratch.SetCellDefault(scratchSheet, scratchCell, value); err != nil {
		return "", err
	}
	return f.scratch.GetCellValue(scratchSheet, scratchCell)
}

func (f *formats) text(value, style string) (string, error) {
	as, err := f.find(style)
	if value == "" {
		return "", err
	}
	return as.before + value + as.after, err
}

// number formats a numeric value. If the format would hide it, it returns the value as stored.
func (f *formats) number(value, style string) (string, error) {
	as, err := f.find(style)
	if err != nil {
		return "", err
	}
	shown, err := f.apply(value, as)
	return cmp.Or(tidy(shown), value), err
}

// date formats a date that is stored as ISO 8601 text, and not as the usual count of days.
func (f *formats) date(value, style string) (string, error) {
	t, err := time.Parse(time.RFC3339, value)
	if err != nil {
		return value, nil
	}
	const unixEpoch, day = 25569, 24 * 60 * 60
	return f.number(strconv.FormatFloat(unixEpoch+float64(t.Unix())/day, 'G', 15, 64), style)
}
