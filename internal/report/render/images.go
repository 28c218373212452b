package render

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/input/attach"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// maxImageBytes limits the images in one page. Base64 adds a third.
const maxImageBytes = 15_000_000

// A gallery holds the images that a report's cases attach, by digest.
type gallery map[string]*image

type image struct {
	attach.File
	suite *report.Suite
	worst policy.Outcome // among the cases that attach it
}

// add notes the images of c, whose JSON is data.
func (g gallery) add(s *report.Suite, c *report.Case, data []byte) {
	if !bytes.Contains(data, []byte(`"attachments"`)) {
		return
	}
	var detail struct {
		Attachments []attach.File `json:"attachments"`
	}
	_ = json.Unmarshal(data, &detail, lenient) // what cannot be read is not shown
	for _, file := range detail.Attachments {
		if seen := g[file.SHA256]; file.MediaType != attach.PDF && (seen == nil || c.Outcome() < seen.worst) {
			g[file.SHA256] = &image{file, s, c.Outcome()}
		}
	}
}

// images writes each image once, in a template that the script copies from, or a note
// on why it is not there. Those of the worst cases have the first claim on the room.
func (p page) images(g gallery) {
	if len(g) == 0 {
		return
	}
	worstFirst := slices.SortedFunc(maps.Values(g), func(a, b *image) int {
		return cmp.Or(cmp.Compare(a.worst, b.worst), cmp.Compare(a.Bytes, b.Bytes), cmp.Compare(a.SHA256, b.SHA256))
	})
	cwd, _ := os.Getwd() // without it, only the suites' own folders are tried
	repository, room := disk.Repository(cwd), maxImageBytes
	p.f(`<template id="images">`)
	for _, img := range worstFirst {
		if data, mediaType, why := img.read(repository, room); data == nil {
			p.f(`<p class="note" data-sha256="%s">Not shown: %s.</p>`, img.SHA256, why)
		} else {
			room -= len(data)
			p.f(`<img data-sha256="%s" src="data:%s;base64,%s">`, img.SHA256, mediaType, markup(base64.StdEncoding.EncodeToString(data)))
		}
	}
	p.f("</template>\n")
}

// read returns the image, or why not. A report may come from anywhere, so a file
// is used only if it is the very one that the run had.
func (img *image) read(repository string, room int) (data []byte, mediaType, why string) {
	if img.Bytes > room {
		return nil, "", "the page has no room for more images"
	}
	why = "the file was not found when this page was made"
	for _, root := range []string{img.suite.Root, filepath.Join(repository, img.suite.Dir)} {
		switch data, mediaType, err := attach.Read(filepath.Join(root, img.Path)); {
		case err != nil:
		case attach.Digest(data) != img.SHA256 || len(data) != img.Bytes || mediaType != img.MediaType:
			why = "the file has changed since the run"
		default:
			return data, mediaType, ""
		}
	}
	return nil, "", why
}
