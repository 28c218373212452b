package plan

import (
	"os/exec"
	"strings"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/text"
)

// commitVariables are where CI systems name the commit that they run.
var commitVariables = strings.Fields(`GITHUB_SHA CI_COMMIT_SHA BUILDKITE_COMMIT CIRCLE_SHA1 BITBUCKET_COMMIT BUILD_SOURCEVERSION
	CODEBUILD_RESOLVED_SOURCE_VERSION TRAVIS_COMMIT DRONE_COMMIT_SHA BUILD_VCS_NUMBER GIT_COMMIT`)

// commits returns the commit of the code in dir according to git, and according to
// CI. Each is "" if unknown.
func commits(dir string) (checkout, ci string) {
	_, ci = endpoint.Getenv(commitVariables...)
	git := func(args ...string) ([]byte, error) {
		return exec.Command("git", append([]string{"--no-optional-locks", "-C", dir}, args...)...).Output()
	}
	head, err := git("rev-parse", "HEAD")
	if err != nil {
		return "", ci
	}
	checkout = strings.TrimSpace(string(head))
	// Include uncommitted edits, except to the files that shards write themselves.
	edits, err := git("diff-index", "--patch", "--full-index", "HEAD", "--", ":(top)", ":(top,exclude)*.golden*", ":(top,exclude)*.baseline.json")
	if err == nil && len(edits) > 0 {
		checkout += "+" + text.Digest(edits, 4)
	}
	return checkout, ci
}
