# CI adds -race here.
TESTFLAGS ?=

# Conversions are judged by the tests at the root alone, so no Redis is needed.
MUTATE = -all -tests . -require Seconds ./normalize/...

LINTER_VERSION = v2.15.0
LINTER = bin/$(LINTER_VERSION)/golangci-lint

.PHONY: help test mutate lint bench self-mutate servers soak bin/ttlcheck bin/gremlins

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile

test: ## Run the tests, on real Redis where there is one
	RAPID_SEED=$${RAPID_SEED:-1} go test -count=1 $(TESTFLAGS) ./...

mutate: bin/ttlcheck ## Fail unless the tests catch every mutant of normalize
	@bin/ttlcheck mutate $(MUTATEFLAGS) $(MUTATE)

lint: $(LINTER) ## Run go vet and golangci-lint on all code
	go vet ./...
	$(LINTER) run ./...

bench: bin/ttlcheck bin/gremlins ## Time every interface, beside stock gremlins
	@go run ./bench

self-mutate: bin/ttlcheck ## Put the judging code under its own gate
	bin/ttlcheck mutate -all -short -tests ./props ./props
	bin/ttlcheck mutate -all -short -tests ./e2e -run 'Bounds|Jumps|Settle|Watch|Refusal' -files '/(reading|settle|refusal|watch|watcher)\.go' ./e2e
	bin/ttlcheck mutate -all -short -tests ./e2e -skip 'Example|Watch|Every' -files '/(session|calibrate)\.go' ./e2e
	bin/ttlcheck mutate -all -tests ./mutants -run 'Verdict|Excuse' -skip Weaving -files '/(verdict|agree|excuse)\.go' ./mutants

servers: ## Rerun the tests on Redis 7.0, 7.4 and 8, Valkey, a password and a cluster
	.ci/servers

soak: ## Check 200,000 right writes and 40 watches with every core busy
	go test -count=1 -v -run Soak -timeout 30m ./e2e -soak

$(LINTER):
	GOBIN="$$PWD/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

# These always run, since go build knows best what is stale.
bin/ttlcheck:
	@go build -ldflags='-s -w' -o bin/ ./cmd/ttlcheck

bin/gremlins:
	@go build -o bin/ github.com/go-gremlins/gremlins/cmd/gremlins
