package transcript

import (
	"strings"

	"example.com/assay/internal/base/text"
)

var fileMark = text.LazyRegexp(`(?m)^\[(input_|output_|uploaded-)?(image|audio|video|file|document|blob|uri|binary|media|inline_?[dD]ata|computer_screenshot|container_upload)[\w-]*\]$`)

// HadFile reports whether a message's text has a mark, such as [image], where the message had a file.
func HadFile(said string) bool { return strings.Contains(said, "[") && fileMark().MatchString(said) }

var imagePart = text.LazyRegexp(`"type":\s*"(input_)?image(_url)?"`)

// GaveFile is [HadFile] for a tool's result. One that starts with a picture is kept as JSON, and not as a mark.
func GaveFile(result string) bool {
	return HadFile(result) || strings.Contains(result, "base64") && imagePart().MatchString(result)
}
