package dataset

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// A markupError is a mistake in a scenario's Markdown that would make a heading or
// front matter be read as prose. The zero value means no mistake.
type markupError struct {
	line    int
	message string
	// telltale marks a mistake that shows the file to be a scenario, and not a README or a prompt.
	telltale bool
}

// markupErrors returns the mistakes in a scenario's body.
func markupErrors(lines []bodyLine) []markupError {
	found := append(oddHeadings(lines), strayFrontMatter(lines), conflict(lines), swallowedHeading(lines))
	return slices.DeleteFunc(found, func(s markupError) bool { return s.line == 0 })
}

// unreadScenario returns the mistake, if any, that shows content was meant as a
// scenario, although it has no front matter and no valid heading.
func unreadScenario(content string, isMarkdown bool) markupError {
	lines := bodyLines(content, 0)
	if !isMarkdown {
		return strayFrontMatter(lines)
	}
	for _, s := range markupErrors(lines) {
		if s.telltale {
			return s
		}
	}
	return labelled(lines)
}

const sectionName = `(goal|criteria|input|expected|description)`

var (
	// styledName matches a section's name in bold, in HTML, or after a # with the wrong spacing.
	styledName = text.LazyRegexp(`(?i)^ {0,3}(?:#+ *)?(?:\*\*|__|<h[1-6]>|<b>) *` + sectionName + ` *:? *(?:\*\*|__|</\w+>)[ :]*$` +
		`|^(?: {1,3}#+ *|#+)` + sectionName + `[ #:]*$`)
	bareName  = text.LazyRegexp(`(?i)^ {0,3}` + sectionName + `[ \t:]*$`)
	underline = text.LazyRegexp(`^ {0,3}(=+|--+)[ \t]*$`)
	// label matches a line that starts with a section's name, as "**Goal:** Book it" and "## Success criteria" do.
	label = text.LazyRegexp(`(?i)^ {0,3}(?:#+ *|\*\*|__)+(?:success |acceptance )?` + sectionName + `s?(?: *:|\*\*|__|[ #]*$)`)
)

// oddHeadings finds lines that look like section headings but are not parsed as headings.
func oddHeadings(lines []bodyLine) (found []markupError) {
	for i, line := range lines {
		if line.fenced || line.section != "" {
			continue
		}
		m := line.match(styledName())
		if m == nil && i+1 < len(lines) && lines[i+1].match(underline()) != nil {
			m = bareName().FindStringSubmatch(line.text)
		}
		switch {
		case m != nil:
			section := strings.ToLower(cmp.Or(m[1:]...))
			found = append(found, headingError(line, section, section == "goal" || section == "criteria"))
		case line.marks == "" && line.label() == "criteria":
			found = append(found, headingError(line, "criteria", false))
		}
	}
	return found
}

func headingError(line bodyLine, section string, telltale bool) markupError {
	return markupError{line.number, fmt.Sprintf(`%s is not read as the start of a section; write "## %s" on a line of its own`,
		wording.Quote(line.text), strings.ToUpper(section[:1])+section[1:]), telltale}
}

// label returns the section whose name the line starts with, or "".
func (l bodyLine) label() string {
	if m := l.match(label()); m != nil && !l.fenced {
		return strings.ToLower(m[1])
	}
	return ""
}

// labelled detects a scenario by its labels: both a goal and criteria, or both an
// input and an expected answer. A prompt usually has only one of each pair.
func labelled(lines []bodyLine) markupError {
	at := map[string]bodyLine{}
	for _, line := range lines {
		at[line.label()] = line
	}
	switch {
	case at["goal"].number > 0 && at["criteria"].number > 0:
		return headingError(at["goal"], "goal", true)
	case at["input"].number > 0 && at["expected"].number > 0:
		return markupError{at["input"].number, "with no front matter, a scenario needs a Goal or Criteria section; add one", true}
	}
	return markupError{}
}

var (
	rule        = text.LazyRegexp(`^\s*(---+|\+\+\+|—+-?)\s*(#.*)?$`)
	topLevelKey = text.LazyRegexp(`^["']?([A-Za-z][\w-]*)["']?\s*[:=]`)
	// proseKeys are case keys that also appear in a prompt's examples, and so are weak evidence.
	proseKeys = text.Set("id input query output expected tags category metadata")
)

// strayFrontMatter finds misplaced front matter: case keys below a horizontal
// rule, or at the top with no --- above them.
func strayFrontMatter(lines []bodyLine) markupError {
	atTop, ruled, inComment := true, false, false
	for _, line := range lines {
		switch {
		case inComment, strings.HasPrefix(line.text, "<!--"):
			inComment = !strings.Contains(line.text, "-->")
		case line.fenced, line.section != "":
			atTop, ruled = false, false
		case line.match(rule()) != nil:
			ruled = true
		case !atTop && !ruled:
		case topLevelKey().MatchString(line.text):
			key := topLevelKey().FindStringSubmatch(line.text)[1]
			telltale := key[0] >= 'a' && !proseKeys[key] // a capitalised word is more likely to start a sentence
			if isFrontMatterKey(key) && (atTop && ruled || telltale) {
				return markupError{line.number, "front matter is read only between two lines of --- at the very top; move it there, above any comment or title", true}
			}
		case line.text != "" && !strings.ContainsAny(line.text[:1], " \t-#/<=>|]}"): // neither YAML, a comment nor a conflict marker
			atTop, ruled = false, false
		}
	}
	return markupError{}
}

func isFrontMatterKey(key string) bool {
	f := strict.FieldsOf(reflect.TypeFor[eval.Case]()).Find(key)
	return f != nil && f.Key != "description" || isHeaderKey(key)
}

// conflict finds a git conflict marker. It ignores code blocks, where the marker
// may be the scenario's subject.
func conflict(lines []bodyLine) markupError {
	for _, line := range lines {
		if !line.fenced && strict.IsConflictMarker(line.text) {
			return markupError{line: line.number, message: strict.ErrConflict.Error()}
		}
	}
	return markupError{}
}

// swallowedHeading finds a section heading inside a code block that is never closed.
func swallowedHeading(lines []bodyLine) (found markupError) {
	for _, line := range slices.Backward(lines) {
		if !line.fenced {
			break
		}
		if line.section != "" {
			found = markupError{line: line.number, message: "this heading is in a block of code that never closes; close the block above it"}
		}
	}
	return found
}
