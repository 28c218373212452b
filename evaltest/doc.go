// Package evaltest gates what an LLM app produces, under go test.
//
// A package needs a TestMain, and a test for each suite:
//
//	func TestMain(m *testing.M) { os.Exit(evaltest.Main(m)) }
//
//	func TestSupport(t *testing.T) {
//		evaltest.Run(t, evaltest.Suite{
//			Dataset: "datasets/support.yaml",
//			Target: func(ctx context.Context, c eval.Case) (eval.Output, error) {
//				answer, err := bot.Ask(ctx, c.Input)
//				return eval.Output{Answer: answer}, err
//			},
//		})
//	}
//
// Record the model calls once with go test -update, and commit golden/. From
// then on go test replays them, with no key and no network. A call is recorded if
// it carries the target's context and uses [net/http.DefaultTransport] or a clone
// of it. See [HTTPClient] for any other, and [Setup] for calls outside a case.
//
// Each case is a subtest. One that a judge scores below the bar is skipped, with
// the reason, and counts against the pass rate; any other failure fails it.
// After the package's tests, [Main] runs one more, TestEvalGate, which applies
// the policy to each suite. It then prints a summary and writes
// .assay/evaluation.json.
//
// To grade one answer inside an ordinary test, with no TestMain, use [Assert].
//
// # Environment
//
//	ASSAY_MODE             replay (the default), update, refresh, live or dry-run
//	ASSAY_JUDGE            provider:model, in place of each suite's judge
//	ASSAY_EVALUATOR        rule, agent or hybrid, for every scenario; also -evaluator
//	ASSAY_BUDGET           a budget for live calls, such as calls=200,usd=5
//	ASSAY_REQUESTS         a batch file for the judge's missing requests; also -requests
//	ASSAY_REPLIES          a batch's results, to record; also -replies
//	ASSAY_MUTATE           1 to grade damaged copies of passing outputs; also -mutate
//	ASSAY_UPDATE_BASELINE  1 to write the baselines; also -update-baseline
//	ASSAY_FAILFAST         1 to stop a run that cannot pass; also -failfast
//	ASSAY_SHARD            i/n, to run one of n shares of each suite, for assay merge
//	ASSAY_REPORT           more formats to write, such as html,markdown,junit,csv
//	ASSAY_OUT              a folder for reports, which gets a subfolder for each package
//	PASS_RATE              the pass rate, in place of the policy's
package evaltest
