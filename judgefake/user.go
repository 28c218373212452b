package judgefake

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/llm"
)

// A user is the stand-in for a simulated user, at one point in a talk. [Offline] lists its rules.
type user struct {
	goal, knows []string // as sentences; goal has only those still to say
	hurried     bool
	said        []string
	heard       string // the app's last message
}

type userReply struct {
	Message string `json:"message"`
	Done    bool   `json:"done"`
}

var (
	inAHurry     = regexp.MustCompile(`(?i)\b(hurry|hurried|rush|rushed|impatient)\b`)
	retraction   = regexp.MustCompile(`(?i)^(actually|wait|no|on second thoughts?)\b`)
	openQuestion = regexp.MustCompile(`(?i)\b(what|which|who|when|where|why|how)\b`)
	asksConsent  = regexp.MustCompile(`(?i)\b(confirm|shall I|should I|may I|are you sure|go ahead|proceed|(want|like) me to)\b`)
)

const (
	consent  = "Yes, go ahead."
	noAnswer = "I do not know."
)

func readUser(req llm.Request) user {
	u := user{
		goal:    spoken(tagged(req.System, "goal")),
		knows:   spoken(tagged(req.System, "knows")),
		hurried: inAHurry.MatchString(tagged(req.System, "persona")),
	}
	for _, m := range req.Messages {
		if m.Role == "user" { // the roles are reversed: the model plays the user
			u.heard = m.Content
			continue
		}
		var earlier userReply
		_ = json.Unmarshal([]byte(m.Content), &earlier) // anything else counts as saying nothing
		// A case's own opening message stands for the goal's first sentence.
		if len(u.goal) > 0 && (u.said == nil || earlier.Message == u.goal[0]) {
			u.goal = u.goal[1:]
		}
		u.said = append(u.said, earlier.Message)
	}
	return u
}

func (u user) reply() userReply {
	question := u.question()
	fact, open := u.recall(question), openQuestion.MatchString(question)
	confirming, more := !open && asksConsent.MatchString(question), len(u.goal) > 0
	switch {
	case more && (u.said == nil || confirming && retraction.MatchString(u.goal[0])):
		return userReply{Message: u.goal[0]}
	case confirming:
		return userReply{Message: consent, Done: u.hurried && !more}
	case fact != "":
		return userReply{Message: fact}
	case more:
		return userReply{Message: u.goal[0]}
	case open && !slices.Contains(u.said, noAnswer):
		return userReply{Message: noAnswer}
	}
	return userReply{Done: true}
}

// question returns the last sentence in which the app asked for something, or "".
func (u user) question() string {
	for _, s := range slices.Backward(spoken(u.heard)) {
		if strings.HasSuffix(s, "?") || strings.HasPrefix(s, "Please ") {
			return s
		}
	}
	return ""
}

// recall returns the fact, of those not yet given, that has most of a question's words, or "".
func (u user) recall(question string) (fact string) {
	asked, best := words(question), 0.0
	for _, s := range u.knows {
		if share := asked.within(words(s)); len(asked) > 0 && share > best && !slices.Contains(u.said, s) {
			fact, best = s, share
		}
	}
	return fact
}

// tagged returns the content of a block such as <goal> or <goal-1a2b>, or "".
func tagged(system, name string) string {
	m := regexp.MustCompile(`(?ms)^<(` + name + `(?:-\w+)?)>\n(.*)`).FindStringSubmatch(system)
	if m == nil {
		return ""
	}
	content, _, _ := strings.Cut(m[2], "\n</"+m[1]+">")
	return content
}

// spoken splits text into sentences that keep their punctuation.
func spoken(text string) []string {
	lines := strings.Split(sentenceEnd.ReplaceAllString(text, "$0\n"), "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return slices.DeleteFunc(lines, func(s string) bool { return s == "" })
}
