package transcript

import (
	"strings"

	"example.com/assay/internal/base/text"
)

var fileMark = text.LazyRegexp(`(?m)^\[(input_|output_|uploaded-)?(image|audio|video|file|document|blob|uri|binary|media|inline_?[dD]ata|computer_screenshot|container_upload)[\w-]*\]$`)

// HadFile reports whether a message's text has a mark, such as [image], where the message had a file.
func HadFile(said string) bool { return strings.Contains(said, "[") && fileMark().MatchString(said) }
