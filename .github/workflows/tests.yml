name: Tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    container: gcc:16
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: lukka/get-cmake@latest
      - run: ./run test
