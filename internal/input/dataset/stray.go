package dataset

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// This file detects strays: files in a dataset's folder that probably hold cases or a
// policy, but would not be read. Each is an error, unless a case file includes it.

const hideIt = "start its name with _ if it holds no cases"

func (l *loader) stray(path string, line int, format string, args ...any) {
	l.strays[path] = strict.Pos{File: display(l.root, path), Line: line}.Errorf(format, args...)
}

func (l *loader) strayErrors(used *uses) (errs []error) {
	for _, path := range text.SortedKeys(l.strays) {
		if !used.has(path) {
			errs = append(errs, l.strays[path])
		}
	}
	return errs
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// File extensions, grouped by what they imply about the content.
var (
	neverCases = text.Set(`.png .jpg .jpeg .gif .webp .svg .pdf .html .log .go .py .ipynb .js .mjs .cjs .ts .rb .sh .sha256 .md5 .sig .asc .license`)
	otherData  = text.Set(`.xls .xlsm .xlsb .xltx .ods .fods .numbers .gsheet .parquet .arrow .feather .avro .jsonlines .ldjson .tab .psv
		.zip .gz .tgz .tar .bz2 .xz .zst .7z .rar`)
	configuration = text.Set(`.toml .jsonc .json5 .hjson .ini .xml`)
	markdownLike  = text.Set(`.md .markdown .mdx .mdown .mkd`)
	templates     = text.Set(`.tmpl .tpl .j2 .jinja .jinja2 .njk .hbs .mustache .liquid`)
	// companions are appended to another file's name, as in cases.yaml.bak.
	companions = text.Set(`.bak .orig .old .rej .save .tmp .swp .dvc .lock .example .sample .in`)
)

// isCaseFile reports whether a file in a folder should be read as cases. It
// records an error for one that seems to hold cases but cannot be read.
func (l *loader) isCaseFile(path string, info fs.FileInfo) bool {
	ext := extension(path)
	readable := formatOf(path).read != nil
	switch {
	case neverCases[ext], isCompanion(path):
	case !info.Mode().IsRegular(): // opening a pipe would block until it has a writer
		if readable {
			l.stray(path, 0, "it is a pipe or a device, which a folder does not read; name it as the dataset, or save its cases in a file")
		}
	case readable && ext != ".md":
		return true
	case otherData[ext], ext != ".md" && !templates[ext] && hasCaseExtension(path):
		l.stray(path, 0, "%s", unreadForm())
	default:
		return l.classifyByContent(path)
	}
	return false
}

// isCompanion recognises a backup or a template beside its case file, such as cases.yaml.orig.
func isCompanion(path string) bool {
	original, isBackup := strings.CutSuffix(path, "~")
	if ext := extension(path); companions[ext] || templates[ext] {
		original = strings.TrimSuffix(path, filepath.Ext(path))
	} else if !isBackup {
		return false
	}
	_, err := os.Stat(original)
	return err == nil
}

var innerExtension = text.LazyRegexp(`\.[a-z]+`)

// hasCaseExtension recognises a name such as cases.yaml.txt or "cases.csv copy".
// It ignores .md, as only the content shows whether prompt.md.txt is a scenario.
func hasCaseExtension(path string) bool {
	return slices.ContainsFunc(innerExtension().FindAllString(strings.ToLower(filepath.Base(path)), -1), func(ext string) bool {
		return ext != ".md" && formatOf(ext).read != nil
	})
}

// How many bytes are examined: the start of an unknown file, and in effect all of
// a Markdown file.
const (
	sampleSize         = 8 << 10
	markdownSampleSize = 16 << 20
)

func (l *loader) classifyByContent(path string) (isCaseFile bool) {
	ext, name := extension(path), strings.ToLower(filepath.Base(path))
	size := int64(sampleSize)
	if ext == ".md" {
		size = markdownSampleSize
	}
	content, err := sample(path, size)
	switch {
	case err != nil:
		l.unreadable(path, err)
		return false
	case ext == ".md" && isScenario(content):
		return true
	case strings.HasPrefix(name, "readme"):
		return false
	case ext == ".md" && text.Blank(content):
		l.stray(path, 0, "it is empty; write its scenario, remove it, or %s", hideIt)
		return false
	}
	isMarkdown := markdownLike[ext] || strings.Contains(name, ".md.") || strings.HasSuffix(name, ".md~")
	switch s := unreadScenario(content, isMarkdown); {
	case ext == ".md" && s.line > 0:
		l.stray(path, s.line, "%s, or %s", s.message, hideIt)
	case looksLikeCases(wording.Clip(content, sampleSize), configuration[ext]):
		l.stray(path, 0, "%s", unreadForm())
	case s.line > 0, isMarkdown && isScenario(content):
		l.stray(path, 0, "it seems to be a scenario, and only those that end in .md are read; rename it, or %s", hideIt)
	}
	return false
}

func unreadForm() string {
	return fmt.Sprintf("it seems to hold cases, and would not be read; save them as one of %s, or %s", extensions(), hideIt)
}

func sample(path string, size int64) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, size))
	if err == nil {
		data, err = disk.Decode(make([]byte, 0, len(data)), data)
	}
	return markdownText(data), err
}

const caseKeyPattern = `(input|query|goal|turns|rubric|evaluators|cases)`

var (
	// preamble matches what can come before a file's content: comments, titles and
	// conflict markers.
	preamble   = text.LazyRegexp(`\A(\s+|(?s:<!--.*?-->|/\*.*?\*/)|(#|//|<{7}).*)*`)
	listOfData = text.LazyRegexp(`\A(---\s+)?([\[{]|- +\{|- +\w+:|id:)`)
	headerKey  = text.LazyRegexp(`(?m)^cases:\s*[-\[]`)
	dataKey    = text.LazyRegexp(`(?m)(^|[{,])[ \t-]*["']?` + caseKeyPattern + `["']?[ \t]*:`)
	settingKey = text.LazyRegexp(`(?im)(^|[{,])\s*["']?` + caseKeyPattern + `["']?[ \t]*[:=]|\[\[cases?\]\]|<` + caseKeyPattern + `>`)
)

// looksLikeCases reports whether content seems to hold cases, as opposed to a
// prompt, a script or a tool's settings.
func looksLikeCases(content string, isConfiguration bool) bool {
	if isConfiguration {
		return settingKey().MatchString(content)
	}
	content, _, _ = strings.Cut(content[len(preamble().FindString(content)):], "```") // a page may show cases as an example
	firstLine, _, _ := strings.Cut(content, "\n")
	return listOfData().MatchString(content) && dataKey().MatchString(content) ||
		strings.Contains(content, "cases:") && headerKey().MatchString(content) || looksLikeHeader(firstLine)
}

// looksLikeHeader reports whether at least half of a line's cells, and at least
// two, are column names.
func looksLikeHeader(line string) bool {
	cells := strings.FieldsFunc(wording.Clip(line, 1000), func(r rune) bool { return strings.ContainsRune(",;\t|\"", r) })
	known := 0
	for _, cell := range cells {
		if _, ok := findColumn(cell); ok {
			known++
		}
	}
	return known >= 2 && 2*known >= len(cells)
}
