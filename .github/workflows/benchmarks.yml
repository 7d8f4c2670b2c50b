name: Benchmarks

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: write # For the history branch.

jobs:
  gradus:
    runs-on: ubuntu-24.04
    container: gcc:16
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1/2, 2/2]
    steps:
      - uses: actions/checkout@v7
      - uses: lukka/get-cmake@latest
      - uses: ./
        with:
          build: cmake -B build -G Ninja && cmake --build build --target gradus-bench
          program: build/bin/gradus-bench
          arguments: --suite gate
          shard: ${{ matrix.shard }}
