name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: sudo apt-get update && sudo apt-get install -y redis-server memcached
      - run: make lint
      - run: make test TESTFLAGS=-race
      - run: make mutate MUTATEFLAGS="-markdown $GITHUB_STEP_SUMMARY"
      - name: The e2e tests through testcontainers
        run: TTLCHECK_REDIS=container go test -count=1 ./e2e/... ./examples/...
