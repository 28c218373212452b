package replay

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/replay/golden"
)

// owners returns the datasets that use a file: this one, and the others that still exist.
func (p Place) owners(f *golden.File) []string {
	others := slices.DeleteFunc(slices.Clone(f.Datasets), func(dataset string) bool { return dataset == p.Dataset || !p.exists(dataset) })
	if p.Dataset == "" {
		return others
	}
	return text.Distinct(append(others, p.Dataset))
}

func (p Place) exists(dataset string) bool {
	path := filepath.Join(p.Root, filepath.FromSlash(dataset))
	matches, _ := filepath.Glob(path)
	_, err := os.Stat(path)
	return err == nil || matches != nil
}

// Prune deletes the recordings of the cases that this dataset recorded and no longer
// has, and returns their file names. It spares those for which owns is false, as they
// fall to another shard. unclaimed lists the files that belong to no case and to no
// dataset that exists, which only the user can know to be stale.
func (p Place) Prune(ids []string, owns func(id string) bool) (removed, unclaimed []string, err error) {
	for _, suffix := range []string{"", mutantsSuffix} {
		folder := p.folder(suffix)
		files, listErr := folder.Others(ids)
		err = errors.Join(err, listErr)
		for _, f := range files {
			name, ours := golden.Name(f.Case), slices.Contains(f.Datasets, p.Dataset)
			f.Datasets = slices.DeleteFunc(p.owners(f), func(dataset string) bool { return dataset == p.Dataset })
			switch {
			case !owns(f.Case), !ours && len(f.Datasets) > 0:
			case !ours:
				unclaimed = append(unclaimed, name)
			case len(f.Datasets) > 0:
				err = errors.Join(err, f.Write())
			default:
				removed, err = append(removed, name), errors.Join(err, folder.Remove(f.Case))
			}
		}
	}
	return text.Distinct(removed), text.Distinct(unclaimed), err
}

// Share stores once the text that the files of this process repeat. See [golden.Folder.Share].
func (p Place) Share(sweep bool) (err error) {
	for _, suffix := range []string{"", mutantsSuffix, setupSuffix} {
		err = errors.Join(err, p.folder(suffix).Share(sweep))
	}
	return err
}
