# PEER names a folder with a vitest-evals project to measure beside; see docs/performance.md.
PEER ?= $(wildcard ../shared/peers)
BENCH ?=
FUZZTIME ?= 30s
GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: eval test update junit lint fuzz bench

eval: ## Replay the shipped suite and print its summary
	go test

test: ## Run every test
	go test ./...

update: ## Record new and changed model calls, and rewrite golden files
	go test ./... -update

junit: ## Run the shipped suite and write junit.xml
	go tool gotestsum --junitfile junit.xml -- .

lint: ## Check formatting, then vet and lint all code
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "not gofmt-clean: $$unformatted"; exit 1; }
	go vet ./...
	go run $(GOLANGCI_LINT) run ./... ./internal/e2e/testdata/app

fuzz: ## Fuzz each parser in turn
	for p in eval judge internal/runner internal/fixture internal/view; do go test ./$$p -run '^$$' -fuzz . -fuzztime $(FUZZTIME) -fuzzminimizetime 5s || exit 1; done

bench: ## Measure speed and memory; BENCH=regexp picks sections
	go run ./internal/bench -peer '$(PEER)' -run '$(BENCH)'
