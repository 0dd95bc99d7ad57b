GOLANGCI_LINT_VERSION := v2.15.0
NFPM_VERSION := v2.48.0

# Tools on PATH are used as they are. The others are built once, which takes some minutes.
PROMTOOL ?= $(or $(shell command -v promtool),$(CURDIR)/bin/promtool)
GOLANGCI_LINT ?= $(or $(shell command -v golangci-lint),$(CURDIR)/bin/golangci-lint)
export PROMTOOL

# Property tests draw the same cases each time. RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1

SCENARIOS ?= *
RELEASES ?=
FUZZ_TIME ?= 30s

.PHONY: build dist test test-rules test-faults fuzz bench e2e lint recordings generated needs-lab needs-daemons scorecard

build:
	CGO_ENABLED=0 go build -o bin/yarn_exporter ./cmd/yarn_exporter

test: $(PROMTOOL)
	go test ./...

# The rules once more, on the current Prometheus in tools/go.mod.
test-rules: $(CURDIR)/bin/promtool
	PROMTOOL=$< go test -count=1 ./rules

test-faults:
	@scripts/need gcc:gcc
	go test -race -count=1 -run '^TestAThousandFaults$$' ./e2e

fuzz:
	@git grep -o '^func Fuzz\w*' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		go test -run - -fuzz "^$$name$$" -fuzztime $(FUZZ_TIME) "./$$(dirname "$$file")" || exit; done

bench: build needs-lab needs-daemons
	go run ./e2e/bench $(PARTS)

dist: $(CURDIR)/bin/nfpm
	scripts/dist $<

e2e: build needs-lab needs-daemons
	go test -tags e2e -count=1 -timeout 20m -parallel 4 -v -run '^TestLive' ./e2e

lint: $(GOLANGCI_LINT) needs-lab
	@scripts/need shellcheck:shellcheck
	go vet -tags e2e ./...
	$(GOLANGCI_LINT) run
	shellcheck .ci/run scripts/* deploy/package/after-install deploy/package/before-remove $(addprefix e2e/lab/,lab node secure prepare.sh)
	e2e/lab/lab 3.4.1 0 < /dev/null # Compiles the lab with javac -Xlint -Werror.

recordings: build needs-lab
	go run ./e2e/record -scenarios '$(SCENARIOS)' -releases '$(RELEASES)'

scorecard:
	@SCORECARD=1 go test -count=1 -v -run '^TestScorecard$$' ./e2e | grep -E '^(\||False|FAIL)'

# Rewrites the files that tests compare with the code.
generated: $(PROMTOOL)
	UPDATE=1 go test ./...

needs-lab:
	@scripts/need javac:openjdk-17-jdk-headless mvn:maven flock:util-linux

needs-daemons:
	@scripts/need prometheus:prometheus prometheus-alertmanager:prometheus-alertmanager amtool:prometheus-alertmanager chromium:chromium \
		victoria-metrics:victoria-metrics kinit:krb5-user /usr/sbin/krb5kdc:krb5-kdc /usr/sbin/kadmin.local:krb5-admin-server openssl:openssl

$(CURDIR)/bin/promtool: tools/go.mod
	cd tools && go build -o $@ github.com/prometheus/prometheus/cmd/promtool

$(CURDIR)/bin/golangci-lint:
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

$(CURDIR)/bin/nfpm:
	GOBIN=$(CURDIR)/bin go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)
