package e2e

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
)

// stripes returns a PNG of 360 by 480.
func stripes(t *testing.T, width int) string {
	img := image.NewPaletted(image.Rect(0, 0, 360, 480), color.Palette{color.White, color.Gray{Y: 120}})
	for i := range img.Pix {
		img.Pix[i] = uint8(i / 360 / width % 2)
	}
	var b strings.Builder
	testkit.Must(t, png.Encode(&b, img))
	return b.String()
}

// largeGIF returns a file of about the given size that passes for an image.
func largeGIF(name string, megabytes int) string {
	return "GIF89a" + name + strings.Repeat(" ", megabytes*1_000_000)
}

// attaching returns a case that passes if its answer is "yes".
func attaching(id, answer, paths string) string {
	return fmt.Sprintf("- {id: %s, input: Total?, output: %q, attachments: [%s], rubric: {mustMention: [\"yes\"]}}\n", id, answer, paths)
}

func TestOversizedAttachments(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{
		"one.yaml": attaching("a", "yes", "large.gif"), "large.gif": largeGIF("", 14),
		"two.yaml": attaching("a", "yes", "half.gif, half.gif"), "half.gif": largeGIF("", 8),
	})
	p.assay("validate", "one.yaml", "two.yaml").exits(2,
		`one.yaml:1: the attachment "large.gif": it has 14.1 MB, and the limit for a case is 14 MB; make it smaller`,
		"two.yaml:1: its attachments have 16.1 MB, and the limit for a case is 14 MB")
}

func TestPageHasRoomForTheWorstCasesImages(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{
		"cases.yaml": attaching("a", "yes", "a.gif") + attaching("b", "no", "b.gif") + attaching("c", "yes", "b.gif"),
		"a.gif":      largeGIF("aaa", 8), "b.gif": largeGIF("bbb", 9),
	})
	p.with("ASSAY_REPORT=html").assay("run", "cases.yaml").fails()
	page := p.read(".assay/evaluation.html")
	if n := strings.Count(page, "data:image/gif;base64,"); n != 1 || !strings.Contains(page, "base64,R0lGODlhYmJi") || !strings.Contains(page, "no room") {
		t.Errorf("the page has %d images; want that of the failure, and a note for the other", n)
	}
}

func TestPageOfAttachments(t *testing.T) {
	t.Parallel()
	const odd = "a&b'=onerror.png"
	p := newProject(t, files{
		"cases/c.yaml": attaching("a", "no", odd+", terms.pdf") + attaching("b", "yes", odd) + attaching("c", "yes", "changed.png, gone.png"),
		"cases/" + odd: stripes(t, 20), "cases/changed.png": stripes(t, 30), "cases/gone.png": stripes(t, 40), "cases/terms.pdf": "%PDF-1.4",
	})
	p.assay("run", "cases").fails()
	p.write(files{"cases/changed.png": stripes(t, 50), "elsewhere/far/evaluation.json": p.reportText()})
	testkit.Must(t, os.Remove(filepath.Join(p.dir, "cases", "gone.png")))
	if page := p.assay("report", "--format=html", "elsewhere/far/evaluation.json").exits(0).out; strings.Count(page, "data:image/png") != 1 {
		t.Errorf("the page has %d images, want the one that is unchanged, once", strings.Count(page, "data:image/png"))
	}
	p.browse("attachments")
}
