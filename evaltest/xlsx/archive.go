package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"path"
	"strings"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/input/table"
)

// These limit zip bombs. The parts that are read may unpack to freeUnpacked bytes plus
// maxPacking times their compressed size. Real sheets unpack to about 10 times theirs.
const (
	freeUnpacked = 4 << 20
	maxPacking   = 200
)

// An archive is the zip file that holds a workbook's parts.
type archive struct {
	parts map[string]*zip.File // by partKey
}

func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// openArchive opens a workbook's zip file. It trusts the declared sizes, as
// package zip enforces them when a part is read.
func openArchive(data []byte) (*archive, error) {
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	a, left := &archive{map[string]*zip.File{}}, uint64(disk.MaxFile)
	for _, f := range r.File {
		if f.UncompressedSize64 > left {
			return nil, fmt.Errorf("%w: it unpacks to more than 1 GiB; split it", table.ErrLimit)
		}
		a.parts[partKey(f.Name)], left = f, left-f.UncompressedSize64
	}
	return a, nil
}

// checkPacking returns an error if the named parts unpack to far more than their
// compressed size.
func (a *archive) checkPacking(names []string) error {
	var packed, unpacked uint64
	counted := map[*zip.File]bool{}
	for _, name := range names {
		if f := a.parts[partKey(name)]; f != nil {
			if unpacked += f.UncompressedSize64; !counted[f] {
				counted[f], packed = true, packed+min(f.CompressedSize64, disk.MaxFile)
			}
		}
	}
	if unpacked > min(freeUnpacked+maxPacking*packed, disk.MaxFile) {
		return fmt.Errorf("%w: it unpacks to more than %d times its size; delete the rows and columns that hold nothing, or save it as CSV UTF-8", table.ErrLimit, maxPacking)
	}
	return nil
}

// existing returns the first of the parts that is there, or "".
func (a *archive) existing(names ...string) string {
	for _, name := range names {
		if a.parts[partKey(name)] != nil {
			return name
		}
	}
	return ""
}

// scan calls visit for each element of a part, except those that visit has already consumed.
func (a *archive) scan(name string, visit func(*scanner, xml.StartElement) error) error {
	f := a.parts[partKey(name)]
	if f == nil {
		return fmt.Errorf("its part %q is missing", name)
	}
	if err := a.checkPacking([]string{name}); err != nil {
		return err
	}
	r, err := f.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	return scan(r, visit)
}

// relations name the parts that one part refers to.
type relations struct{ byID, byType map[string]string }

// relations returns the relations of the named part or, for "", of the whole file.
func (a *archive) relations(of string) (relations, error) {
	found := relations{map[string]string{}, map[string]string{}}
	dir, name := path.Split(of)
	return found, a.scan(dir+"_rels/"+name+".rels", func(_ *scanner, e xml.StartElement) error {
		target := strings.ReplaceAll(attribute(e, "Target"), `\`, "/")
		if !path.IsAbs(target) {
			target = path.Join(dir, target)
		}
		if e.Name.Local == "Relationship" {
			found.byID[attribute(e, "Id")], found.byType[path.Base(attribute(e, "Type"))] = target, target
		}
		return nil
	})
}
