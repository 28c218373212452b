// Package attach reads the images and PDFs that cases attach. Its errors hold no
// folder's name, as they end up in reports.
package attach

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/llm"
)

// MaxBytes limits a file, and all the files of a case together. In base64 that
// still fits 20 MB, the smallest of the providers' limits on a request.
const MaxBytes = 14_000_000

// PDF is the one media type that is not an image's.
const PDF = "application/pdf"

var mediaTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp", PDF}

// A File describes an attachment without holding its content.
type File struct {
	// Path starts from the suite's folder. For a file outside the project, it is the name alone.
	Path      string `json:"path"`
	MediaType string `json:"media_type"`
	Bytes     int    `json:"bytes"`
	SHA256    string `json:"sha256"`
}

// Read returns the content of the file at path, and the media type that it has.
func Read(path string) (data []byte, mediaType string, err error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, "", withoutPath(err)
	case info.IsDir():
		return nil, "", errors.New("it is a folder; list each of its files")
	case !info.Mode().IsRegular():
		return nil, "", errors.New("it is a pipe or a device; save it as a file")
	case info.Size() == 0:
		return nil, "", errors.New("it is empty; restore it")
	case info.Size() > MaxBytes:
		return nil, "", fmt.Errorf("it has %s; make it smaller", OverLimit(info.Size()))
	}
	if data, err = os.ReadFile(path); err != nil {
		return nil, "", withoutPath(err)
	}
	mediaType, _, _ = strings.Cut(http.DetectContentType(data), ";")
	switch {
	case slices.Contains(mediaTypes, mediaType):
		return data, mediaType, nil
	case strings.HasPrefix(string(data[:min(len(data), 64)]), "version https://git-lfs"):
		return nil, "", errors.New("it is a Git LFS pointer; fetch the file with git lfs pull")
	}
	return nil, "", fmt.Errorf("its content is %s; convert it to PNG, JPEG, GIF, WebP or PDF", mediaType)
}

func withoutPath(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}

// OverLimit words a size that is over [MaxBytes].
func OverLimit(size int64) string {
	return fmt.Sprintf("%.1f MB, and the limit for a case is %d MB", float64((size+99_999)/100_000)/10, MaxBytes/1_000_000)
}

// Digest returns what identifies a file's content in recordings and reports.
func Digest(data []byte) string { return text.Digest(data, sha256.Size) }

// Parts reads a case's attachments, for the message of a request that has the given index.
func Parts(list []eval.Attachment, message int) (parts []llm.Attachment, _ error) {
	for _, a := range list {
		data, mediaType, err := Read(a.Path)
		if err != nil {
			return nil, fmt.Errorf("the attachment %q: %w", filepath.Base(a.Path), err)
		}
		parts = append(parts, llm.Attachment{Message: message, MediaType: mediaType, Data: data})
	}
	return parts, nil
}
