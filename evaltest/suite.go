package evaltest

import (
	"context"
	"net/http"

	"example.com/assay/eval"
	"example.com/assay/evaltest/sheet"
	"example.com/assay/internal/replay"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// A Suite is a set of cases and the app that they test. Only Dataset or Cases is
// required. Values set here override those in files.
type Suite struct {
	// Name names the suite in reports, and its folder in golden/. It defaults to
	// the test's name, so set it if the test may be renamed.
	Name string

	// Dataset is a case file, a folder of them or a glob, relative to the package's folder.
	Dataset string
	// Cases adds to the dataset. A case replaces one in it that has the same id.
	Cases []eval.Case
	// Workbook lets the dataset have xlsx files. Set it to xlsx.Read, from package evaltest/xlsx.
	Workbook func(data []byte) ([]sheet.Sheet, error)

	// Target runs the app on a case. It is called for several cases at once, unless
	// the policy's concurrency is 1. If it is nil, the target in the dataset's header
	// is run; with neither, each case's own Output is graded. Labelled cases, and
	// those whose header says target: none, always have their own Output graded.
	Target func(ctx context.Context, c eval.Case) (eval.Output, error)
	// Session takes the place of Target for an app that has a backend. It is called for each
	// trial of each case, so that none sees another's changes, and every session is closed.
	Session func(ctx context.Context, c eval.Case) (eval.Session, error)
	// Variants are versions of the app, each of which runs every case in a subtest of its name.
	// The first is gated. The others are compared with it, and fail the run only by being
	// invalid. They replace any in the dataset's header.
	Variants []eval.Variant

	// Evaluators grade every case. Each replaces any evaluator with the same Name in a
	// dataset's header.
	Evaluators []eval.Evaluator
	// Types adds evaluator types that a dataset can name, or replaces built-in ones.
	Types map[string]Type

	// Judge is the model that judged evaluators ask. There is no default.
	Judge llm.Config
	// Panel adds models that vote with Judge, and Samples is how many votes each
	// has. The majority decides, and a tie fails.
	Panel   []llm.Config
	Samples int
	// Trials says how often each case runs, unless it has its own.
	Trials eval.Trials
	// Embeddings is the model that the similar check asks.
	Embeddings llm.Config
	// Simulator is the model that plays the user, in the cases that have a User.
	Simulator llm.Config
	// Policy overrides policy.yaml, field by field.
	Policy policy.Policy

	// Redact rewrites each text before it reaches a recording or a report.
	// Providers, the app and the checks get the original, so no verdict changes.
	Redact func(string) string
	// Normalize rewrites each text of a request before it is matched with the
	// recordings. Use it to blank what changes from run to run, such as the time.
	// It is not applied to the answer that a judge grades.
	Normalize func(string) string
	// Record lists traffic to record beside model calls, such as a search API. Each
	// entry is HOST or HOST/PATH. It adds to the dataset's list.
	Record []string
}

// A Type builds an evaluator from its entry in a dataset. It may be called from
// several goroutines at once.
//
// decode fills a pointer to a struct with the entry's options, by the JSON names
// of its fields and as strictly as the rest of the dataset is read. Keys that
// every evaluator has, such as name and severity, are handled by Assay.
type Type = func(decode func(options any) error) (eval.Evaluator, error)

// HTTPClient returns a client whose model calls are recorded and replayed with the
// case. ctx is the one that the target was given. Other requests run for real.
//
// An app that uses [http.DefaultTransport], or a clone of it, and gives each request
// the target's context needs no such client. Use it for an app that drops the context,
// or has a transport of its own. One that builds its client once can pass any context
// here, as long as each request carries the target's.
func HTTPClient(ctx context.Context) *http.Client {
	return &http.Client{Transport: replay.Transport(ctx)}
}
