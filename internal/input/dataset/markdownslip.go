package dataset

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
)

// A slip is a part of a scenario that is written so that it would be read as prose.
// The zero slip is none.
type slip struct {
	line    int
	message string
	// telltale is set if a README or a prompt is unlikely to have the same.
	telltale bool
}

// slips returns those in a scenario's body.
func slips(lines []bodyLine) []slip {
	found := append(oddHeadings(lines), strayFrontMatter(lines), conflict(lines), swallowedHeading(lines))
	return slices.DeleteFunc(found, func(s slip) bool { return s.line == 0 })
}

// unreadScenario returns what shows a text with no front matter and no proper heading to be a scenario.
func unreadScenario(content string, isMarkdown bool) slip {
	lines := bodyLines(content, 0)
	if !isMarkdown {
		return strayFrontMatter(lines)
	}
	for _, s := range slips(lines) {
		if s.telltale {
			return s
		}
	}
	return labelled(lines)
}

const sectionName = `(goal|criteria|input|expected|description)`

var (
	// styledName matches a section's name in bold, in HTML, or after a # that is out of place.
	styledName = regexp.MustCompile(`(?i)^ {0,3}(?:#+ *)?(?:\*\*|__|<h[1-6]>|<b>) *` + sectionName + ` *:? *(?:\*\*|__|</\w+>)[ :]*$` +
		`|^(?: {1,3}#+ *|#+)` + sectionName + `[ #:]*$`)
	bareName  = regexp.MustCompile(`(?i)^ {0,3}` + sectionName + `[ \t:]*$`)
	underline = regexp.MustCompile(`^ {0,3}(=+|--+)[ \t]*$`)
	// label matches a line that starts with a section's name, as "**Goal:** Book it" and "## Success criteria" do.
	label = regexp.MustCompile(`(?i)^ {0,3}(?:#+ *|\*\*|__)+(?:success |acceptance )?` + sectionName + `s?(?: *:|\*\*|__|[ #]*$)`)
)

// oddHeadings finds the lines that show as the heading of a section, and are not read as one.
func oddHeadings(lines []bodyLine) (found []slip) {
	for i, line := range lines {
		if line.fenced || line.section != "" {
			continue
		}
		m := line.match(styledName)
		if m == nil && i+1 < len(lines) && lines[i+1].match(underline) != nil {
			m = bareName.FindStringSubmatch(line.text)
		}
		switch {
		case m != nil:
			section := strings.ToLower(cmp.Or(m[1:]...))
			found = append(found, headingSlip(line, section, section == "goal" || section == "criteria"))
		case line.marks == "" && line.label() == "criteria":
			found = append(found, headingSlip(line, "criteria", false))
		}
	}
	return found
}

func headingSlip(line bodyLine, section string, telltale bool) slip {
	return slip{line.number, fmt.Sprintf(`%s is not read as the start of a section; write "## %s" on a line of its own`,
		wording.Quote(line.text), strings.ToUpper(section[:1])+section[1:]), telltale}
}

// label returns the section whose name the line starts with, or "".
func (l bodyLine) label() string {
	if m := l.match(label); m != nil && !l.fenced {
		return strings.ToLower(m[1])
	}
	return ""
}

// labelled finds a text that says both what is asked and what is wanted, where a prompt has one or the other.
func labelled(lines []bodyLine) slip {
	at := map[string]bodyLine{}
	for _, line := range lines {
		at[line.label()] = line
	}
	switch {
	case at["goal"].number > 0 && at["criteria"].number > 0:
		return headingSlip(at["goal"], "goal", true)
	case at["input"].number > 0 && at["expected"].number > 0:
		return slip{at["input"].number, "with no front matter, a scenario needs a Goal or Criteria section; add one", true}
	}
	return slip{}
}

var (
	rule        = regexp.MustCompile(`^\s*(---+|\+\+\+|—+-?)\s*(#.*)?$`)
	topLevelKey = regexp.MustCompile(`^["']?([A-Za-z][\w-]*)["']?\s*[:=]`)
	// proseKeys are the keys of a case that the examples in a prompt have too.
	proseKeys = setOf("id input query output expected tags category metadata")
)

// strayFrontMatter finds the keys of a case below a rule, or at the top with no rule above them.
func strayFrontMatter(lines []bodyLine) slip {
	atTop, ruled, inComment := true, false, false
	for _, line := range lines {
		switch {
		case inComment, strings.HasPrefix(line.text, "<!--"):
			inComment = !strings.Contains(line.text, "-->")
		case line.fenced, line.section != "":
			atTop, ruled = false, false
		case line.match(rule) != nil:
			ruled = true
		case !atTop && !ruled:
		case topLevelKey.MatchString(line.text):
			key := topLevelKey.FindStringSubmatch(line.text)[1]
			telltale := key[0] >= 'a' && !proseKeys[key] // a sentence starts with a capital
			if isFrontMatterKey(key) && (atTop && ruled || telltale) {
				return slip{line.number, "front matter is read only between two lines of --- at the very top; move it there, above any comment or title", true}
			}
		case line.text != "" && !strings.ContainsAny(line.text[:1], " \t-#/<=>|]}"): // neither YAML, a comment nor a conflict marker
			atTop, ruled = false, false
		}
	}
	return slip{}
}

func isFrontMatterKey(key string) bool {
	f := strict.FieldsOf(reflect.TypeFor[eval.Case]()).Find(key)
	return f != nil && f.Key != "description" || isHeaderKey(key)
}

// conflict finds what git leaves of a merge. In a block of code it can be what the scenario is about.
func conflict(lines []bodyLine) slip {
	for _, line := range lines {
		if !line.fenced && strict.IsConflictMarker(line.text) {
			return slip{line: line.number, message: strict.ErrConflict.Error()}
		}
	}
	return slip{}
}

// swallowedHeading finds a section in a block of code that never closes.
func swallowedHeading(lines []bodyLine) (found slip) {
	for _, line := range slices.Backward(lines) {
		if !line.fenced {
			break
		}
		if line.section != "" {
			found = slip{line: line.number, message: "this heading is in a block of code that never closes; close the block above it"}
		}
	}
	return found
}
