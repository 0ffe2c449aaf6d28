.DEFAULT_GOAL := help
.PHONY: help setup build run test test-scale generate docs lint check-generated check-install clients bench chaos chaos-short chaos-guards dist

# The race detector needs a C compiler, which a machine with only Go and make lacks. Go then turns cgo off.
RACE ?= $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)
PACKAGES ?= ./...
DIST ?= dist
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

setup: ## Install PostgreSQL and Redis if they are missing
	@scripts/install-databases

build: ## Build bin/oncecart
	go build -o bin/oncecart .

run: $(if $(DATABASE_URL),,setup) build ## Start the demo shop, on private databases unless DATABASE_URL is set
	exec bin/oncecart serve --demo

# Many tests mostly wait, so more run at once than a small machine has cores.
test: setup ## Run the tests on real PostgreSQL and Redis (PACKAGES=./e2e ARGS='-run Name')
	@$(if $(RACE),,echo 'Testing without the race detector, which needs a C compiler.')
	go test -count=1 -parallel 4 $(RACE) $(PACKAGES) $(ARGS)

test-scale: setup ## Test PgBouncer, a replica, failover and Redis Sentinel, each for real
	@scripts/install-pgbouncer
	go test -count=1 $(RACE) -tags scale ./e2e -run '^TestScale' $(ARGS)

generate: ## Regenerate code from the GraphQL schema
	go generate ./...

docs: ## Regenerate the tables of settings and locking policies
	go test -count=1 -run TestDocs . -update

lint: bin/golangci-lint ## Run gofmt, go vet and golangci-lint
	@scripts/check-format
	go vet ./...
	bin/golangci-lint run

check-generated: ## Fail if generated code or go.mod is out of date
	go mod tidy -diff
	@scripts/check-generated

check-install: setup ## Run a shop from a release archive, and from "go install" in a clone of HEAD
	go test -count=1 -tags install ./e2e -run '^TestInstall'

clients: setup build clients/node_modules/.package-lock.json ## Check the schema, the examples and the demo with real clients (needs Node 20 and Chromium)
	cd clients && npm test

bench: setup build ## Measure the server against its yardsticks (VENDURE=1 adds Vendure; ARGS=-help lists options)
	go build -o bin/bench ./bench
	bin/bench $(if $(filter 1,$(VENDURE)),-vendure) $(ARGS)

dist: ## Build release archives in dist/ (PLATFORMS=linux/amd64 for one)
	@scripts/dist "$(DIST)" $(PLATFORMS)

chaos: setup ## Run the fault suite: a million operations under 200 faults (ARGS=-help lists options)
	go build -o bin/chaos ./chaos
	bin/chaos $(ARGS)

chaos-short: ## Run the fault suite for about a minute, with one fault of each kind
	$(MAKE) chaos ARGS='-operations 12000 -faults 12 -clients 48 -even $(ARGS)'

chaos-guards: ## Show that the fault suite fails with each guard taken out (GUARDS=stock-lock for one)
	$(MAKE) chaos ARGS='-operations 3000 -faults 3 -clients 48 -even -without $(or $(GUARDS),all) $(ARGS)'

# The linter has a module of its own, to keep its 200 requirements out of ours.
bin/golangci-lint: tools/go.mod tools/go.sum
	go -C tools build -o ../$@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
	@touch $@

clients/node_modules/.package-lock.json: clients/package-lock.json
	cd clients && npm ci
