# PEER names a folder with a vitest-evals project to measure beside; see docs/performance.md.
PEER ?= $(wildcard ../shared/peers)
BENCH ?=
FUZZTIME ?= 30s
GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
UV := uv==0.14.0
INTEROP_MODULES := interop interop/go/genkit
ASSAY_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/assay-ci
MODELS ?= sentence-transformers/all-MiniLM-L6-v2

.PHONY: eval test update junit lint fuzz bench dist models interop interop-lint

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
	go run $(GOLANGCI_LINT) run ./... ./internal/e2e/testdata/app ./internal/e2e/testdata/program

fuzz: ## Fuzz each parser in turn
	git grep '^func Fuzz' -- '*_test.go' | sed -E 's|/[^/]*:func ([A-Za-z0-9]+).*| \1|' | while read -r package name; do \
		go test ./$$package -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 5s || exit 1; done

bench: ## Measure speed and memory; BENCH=regexp picks sections
	go run ./internal/bench -peer '$(PEER)' -run '$(BENCH)'

dist: export PATH := $(PATH):$(ASSAY_TOOLS)/goreleaser/bin
dist: $(ASSAY_TOOLS)/dist-venv ## Build archives, wheels and an npm package in dist/; see docs/install.md for VERSION and TARGETS
	@command -v goreleaser >/dev/null || micromamba create --yes --quiet --prefix $(ASSAY_TOOLS)/goreleaser --channel conda-forge goreleaser=2
	$</bin/python packaging/dist.py

$(ASSAY_TOOLS)/dist-venv: packaging/requirements.txt
	python3 -m venv --clear $@ && $@/bin/pip install --quiet -r $< || { rm -rf $@; exit 1; }
	touch $@

models: $(MODELS:%=$(ASSAY_TOOLS)/models/%.gguf) ## Download small pretrained models and convert them for llama-server; MODELS names them

$(ASSAY_TOOLS)/models/%.gguf: | $(ASSAY_TOOLS)/models/.venv
	mkdir -p $(@D) && $|/bin/python .ci/models/convert.py $* $@

$(ASSAY_TOOLS)/models/.venv:
	python3 -m venv $@ && $@/bin/pip install --quiet -r .ci/models/requirements.txt || { rm -rf $@; exit 1; }

# The SDKs are large, and compile a third sooner unoptimised.
interop interop-lint: export GOFLAGS += $(foreach sdk,github.com/openai github.com/anthropics google.golang.org/genai,'-gcflags=$(sdk)/...=-N -l')

interop: interop/js/node_modules interop/.venv ## Test against real SDKs, in a network with only loopback; RUN=regexp picks tests
	for m in $(INTEROP_MODULES); do go -C $$m mod download || exit 1; done
	interop/sandbox/run go test -C interop -count=1 -run '$(RUN)' .

interop-lint: interop/js/node_modules interop/.venv ## Lint interop's Go, and lint and type-check all Python
	for m in $(INTEROP_MODULES); do (cd $$m && go mod tidy -diff && go run $(GOLANGCI_LINT) run ./...) || exit 1; done
	cd interop/python && for check in "ruff check --config" "ruff format --check --config" "mypy --config-file"; do \
		../.venv/bin/$$check pyproject.toml . ../../internal/bench/apps ../../internal/input/importer/runners ../../packaging || exit 1; done
	cd interop/python && for check in "ruff check --config" "ruff format --check --config" "mypy --ignore-missing-imports --config-file"; do \
		../.venv/bin/$$check pyproject.toml ../../.ci/models ../../internal/bench/realapp || exit 1; done

interop/js/node_modules: interop/js/package-lock.json
	npm ci --silent --prefix interop/js --ignore-scripts
	touch $@

interop/.venv: interop/python/requirements.txt
	python3 -m venv --clear $@ && $@/bin/pip install --quiet $(UV) && $@/bin/uv pip install --quiet --python $@ -r $< || { rm -rf $@; exit 1; }
	touch $@
