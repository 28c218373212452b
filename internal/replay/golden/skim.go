package golden

import (
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Skim is [Folder.Read] for a file that will not be written. It leaves the requests on
// disk until one is asked for, as they are most of a file and only a miss needs them.
func (d *Folder) Skim(id string) (*File, error) {
	var (
		skimmed struct {
			storedFile
			Calls []struct {
				storedCall
				Request length `json:"request"`
			} `json:"calls"`
		}
		sound bool
	)
	_ = withText(filepath.Join(d.dir, Name(id)), func(data []byte) { sound = json.Unmarshal(data, &skimmed) == nil })
	stored, size := &skimmed.storedFile, 0
	for i := range skimmed.Calls {
		c := &skimmed.Calls[i]
		if size += int(c.Request); c.Request > 0 {
			c.storedCall.Request = jsontext.Value{}
		}
		stored.Calls = append(stored.Calls, &c.storedCall)
	}
	if !sound || stored.Version != version || stored.flaw() != "" {
		return d.Read(id, false) // which knows format 1, and says what is wrong
	}
	f := d.open(stored)
	f.Size, f.skimmedID = f.Size+size, id
	return f, nil
}

// A length is all that is kept of a JSON value.
type length int

func (n *length) UnmarshalJSON(data []byte) error {
	*n = length(len(data))
	return nil
}

// readRequests gives a skimmed file's calls their requests. One that has left the file since stays empty.
func (f *File) readRequests() {
	whole, err := f.folder.Read(f.skimmedID, false)
	for i, c := range f.read {
		if err == nil && i < len(whole.Calls) && whole.Calls[i].Key == c.Key {
			c.request = whole.Calls[i].request
		}
	}
	f.skimmedID = ""
}
