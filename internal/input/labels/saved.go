package labels

import (
	"cmp"
	"path/filepath"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// A Saved is the file that a reviewer saves from the HTML report. It needs no report beside it.
type Saved struct {
	Version int `json:"assay_labels" doc:"required"`
	// Reviewer is the name for each label that has none.
	Reviewer string       `json:"reviewer"`
	Labels   []SavedLabel `json:"labels"`
}

// A SavedLabel is a label with the suite that it belongs to.
type SavedLabel struct {
	// Suite and Dir are the suite's name, and its folder from the repository's root.
	Suite string `json:"suite" doc:"required"`
	Dir   string `json:"dir"`
	Label
}

// ReadSaved returns the labels in a reviewer's file, or every mistake in it. If reviewer
// is set, it takes the place of the file's.
func ReadSaved(path, reviewer string) ([]SavedLabel, error) {
	var file Saved
	n, err := decode(path, path, "assay_labels", &file)
	if err != nil {
		return nil, err
	}
	if len(file.Labels) == 0 {
		return nil, strict.Pos{File: path}.Errorf("it holds no label; give some verdicts in the report, and save it again")
	}
	var errs []error
	items := n.Get("labels").AsList()
	for i := range file.Labels {
		l, pos := &file.Labels[i], strict.Pos{File: path, Line: int(items[i].Line)}
		if l.Reviewer = text.Trim(cmp.Or(reviewer, l.Reviewer, file.Reviewer)); l.Reviewer == "" {
			return nil, strict.Pos{File: path}.Errorf("it does not name its reviewer; add --reviewer NAME")
		}
		if err := l.check(); err != nil {
			errs = append(errs, pos.Errorf("case %s: %w", wording.Quote(l.Case), err))
		}
		if text.Blank(l.Suite) || l.Dir != "" && !filepath.IsLocal(l.Dir) {
			errs = append(errs, pos.Errorf("the suite is blank, or its folder is outside the repository; save the file again from the report"))
		}
	}
	return file.Labels, strict.Join(errs)
}
