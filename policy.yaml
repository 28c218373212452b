# The bar for the suites in eval_test.go. docs/gate.md lists every key and its default.
pass_rate: 0.9
concurrency: 4
fail_on_regression: any # against baselines/
