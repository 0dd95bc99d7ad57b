# The newest that conda-forge has.
GOLANGCI_LINT_VERSION := 2.12.2
NFPM_VERSION := v2.48.0
AXE_VERSION := 4.14.1
AXE_SHA256 := e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745

# Tools on PATH are used as they are. The others are built once, which takes some minutes.
GOLANGCI_LINT ?= $(or $(shell command -v golangci-lint),$(CURDIR)/bin/golangci-lint)

# The linter's cache holds absolute paths. Shared between checkouts, it reports issues in files of another one.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/linter-cache

# Property tests draw the same cases each time. RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1

SCENARIOS ?= *
RELEASES ?=
SEEDS ?= 1-5
FILE_SEEDS ?= 1-200
JOBS ?= real-*
FUZZ_TIME ?= 30s

.PHONY: build dist test test-rules test-faults test-install fuzz bench e2e e2e-all clusters schedfiles schedchanges jobs lint recordings generated needs-lab needs-jobs needs-daemons needs-browser scorecard

build:
	CGO_ENABLED=0 go build -o bin/yarn_exporter ./cmd/yarn_exporter

# make test shortens or skips the longest tests, and leaves out the lab's own tools. "make test TEST_FLAGS=" runs everything, as CI does.
# It runs one package more than there are cores, because some tests wait.
# It compiles without inlining and debug data, which halves a first build. Only the runtime and SQLite repay their inlining.
TEST_FLAGS ?= -short -p $(shell expr $$(getconf _NPROCESSORS_ONLN) + 1) -gcflags='all=-l -dwarf=false -c=1' \
	$(foreach packages,runtime internal/... modernc.org/...,-gcflags='$(packages)=-dwarf=false -c=1')
TEST_PACKAGES = $(if $(TEST_FLAGS),./cmd/... ./collectors/... ./exporter/... ./internal/... ./rules/... ./e2e,./...)
test:
	@command -v promtool > /dev/null || echo "There is no promtool, so the rules' tests are skipped. make test-rules runs them without it."
	CGO_ENABLED=0 GOGC=400 go test -vet=off $(TEST_FLAGS) $(TEST_PACKAGES)

# The rules' tests on the engine of the current Prometheus.
test-rules:
	cd tools && go run ./ruletest ../rules/tests/*.yml

test-faults:
	@scripts/need gcc:gcc
	go test -race -count=1 -run '^TestAThousandFaults$$' ./e2e

# Installs the last commit from a git URL, outside the checkout, and runs the demo.
test-install:
	@scripts/need curl:curl git:git
	scripts/check-install

fuzz:
	@git grep -o '^func Fuzz\w*' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		go test -run - -fuzz "^$$name$$" -fuzztime $(FUZZ_TIME) "./$$(dirname "$$file")" || exit; done

bench: build needs-lab needs-daemons
	go run ./e2e/bench $(PARTS)

dist: $(CURDIR)/bin/nfpm
	scripts/dist $<

e2e: build needs-lab needs-daemons needs-browser
	go test -tags e2e -short -count=1 -timeout 15m -parallel 6 -v -run '^TestLive' ./e2e
	go run ./e2e/schedfiles -releases 3.4.1 -seeds 1-300 -strict

# Adds the tests that take many minutes, and the other releases and scenarios.
e2e-all: build needs-lab needs-daemons needs-browser
	go test -tags e2e -count=1 -timeout 90m -parallel 6 -v -run '^TestLive' ./e2e

# The exporter on random healthy clusters, each on real Hadoop.
clusters: needs-lab
	@scripts/need promtool:prometheus
	go run ./e2e/clusters -seeds '$(SEEDS)'

# The verdicts of "check" on generated scheduler files, beside those of real Hadoop.
schedfiles: needs-lab
	go run ./e2e/schedfiles -seeds '$(FILE_SEEDS)' -releases '$(RELEASES)'

# The limits and effects that "check" predicts for a changed file, beside what real Hadoop then does.
schedchanges: build needs-lab
	go run ./e2e/schedchanges -seeds '$(SEEDS)'

# Records real MapReduce, Spark, Tez and Flink jobs on real NodeManagers, and judges the exporter by what it recorded.
jobs: build needs-jobs
	go run ./e2e/record -jobs 2 -scenarios '$(JOBS)'
	UPDATE=1 go test -count=1 ./e2e

lint: $(GOLANGCI_LINT) needs-lab
	@scripts/need shellcheck:shellcheck
	scripts/layers
	go vet -tags e2e ./...
	$(GOLANGCI_LINT) run
	cd tools && $(GOLANGCI_LINT) run
	shellcheck .ci/run scripts/* deploy/package/after-install deploy/package/before-remove \
		$(addprefix e2e/lab/,lab node secure jobs judge prepare.sh real/*.sh)
	e2e/lab/lab 3.4.1 0 < /dev/null # Compiles the lab with javac -Xlint -Werror.

recordings: build needs-jobs
	go run ./e2e/record -scenarios '$(SCENARIOS)' -releases '$(RELEASES)'

scorecard:
	@SCORECARD=1 go test -count=1 -v -run '^TestScorecard$$' ./e2e | grep -E '^(\||False|FAIL)'

# Rewrites the files that tests compare with the code.
generated:
	go run ./e2e/clusters -table
	go run ./e2e/schedfiles -table
	go run ./e2e/schedchanges -table
	UPDATE=1 go test ./...

needs-lab:
	@scripts/need javac:openjdk-17-jdk-headless mvn:maven flock:util-linux

needs-jobs: needs-lab
	@scripts/need unshare:util-linux nsenter:util-linux ip:iproute2 curl:curl faketime:faketime pip3:python3-pip

needs-daemons:
	@scripts/need prometheus:prometheus prometheus-alertmanager:prometheus-alertmanager amtool:prometheus-alertmanager \
		victoria-metrics:victoria-metrics kinit:krb5-user /usr/sbin/krb5kdc:krb5-kdc /usr/sbin/kadmin.local:krb5-admin-server openssl:openssl

# axe-core checks the pages' accessibility. The archive's name has the version, so a new version is fetched anew.
needs-browser: bin/axe-core-$(AXE_VERSION).tgz
	@scripts/need chromium:chromium chromedriver:chromium-driver
	@echo '$(AXE_SHA256)  $<' | sha256sum --check --quiet || { rm $<; exit 1; }
	@tar -xzOf $< package/axe.min.js > bin/axe.js

bin/axe-core-$(AXE_VERSION).tgz:
	@scripts/need npm:npm
	mkdir -p bin && cd bin && npm pack --silent axe-core@$(AXE_VERSION)

# conda-forge's build takes seconds to fetch, where our own takes minutes.
$(CURDIR)/bin/golangci-lint:
ifneq ($(shell command -v micromamba),)
	micromamba create -qy -p $(CURDIR)/bin/linter -c conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION) > /dev/null
	ln -sf linter/bin/golangci-lint $@
else
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
endif

$(CURDIR)/bin/nfpm:
	GOBIN=$(CURDIR)/bin go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)
