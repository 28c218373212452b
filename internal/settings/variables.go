package settings

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

var (
	variables = strings.Fields(`ASSAY_MODE ASSAY_JUDGE ASSAY_EVALUATOR ASSAY_BUDGET ASSAY_MUTATE ASSAY_FAILFAST ASSAY_UPDATE_BASELINE ASSAY_SHARD ASSAY_REQUESTS ASSAY_REPLIES ASSAY_REPORT ASSAY_OUT PASS_RATE`)
	// testVariables are for Assay's own tests.
	testVariables = strings.Fields(`ASSAY_REALDATA ASSAY_NODE_MODULES ASSAY_LLAMA_SERVER ASSAY_LLAMA_MODEL ASSAY_TOOLS`)
	// notSettings matches a user's credentials, and what Kubernetes sets for a service named assay.
	notSettings = text.LazyRegexp(`_(KEY|TOKEN|SECRET|PASSWORD)$|_SERVICE_(HOST|PORT)|_PORT($|_\d)`)
)

func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func getSwitch(name string) (bool, error) {
	on, err := strconv.ParseBool(cmp.Or(getenv(name), "0"))
	if err != nil {
		return false, fmt.Errorf("%s: %q is not 1 or 0", name, getenv(name))
	}
	return on, nil
}

// unknownVariables returns an error for each ASSAY_ variable that is set but not recognised.
func unknownVariables(environ []string) error {
	const prefix = "ASSAY_"
	var errs []error
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		known := slices.Contains(variables, name) || slices.Contains(testVariables, name)
		if known || !strings.HasPrefix(strings.ToUpper(name), prefix) || strings.TrimSpace(value) == "" || notSettings().MatchString(name) {
			continue
		}
		meant := name
		if bare := name[len(prefix):]; slices.Contains(variables, bare) {
			meant = bare
		}
		errs = append(errs, fmt.Errorf("unknown variable %s; %s", wording.Line(name), naming.Suggest(meant, variables)))
	}
	return errors.Join(errs...)
}
