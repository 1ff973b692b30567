name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/install
        with:
          python: ${{ matrix.python }}
          group: dev
      - name: Check the code
        if: runner.os == 'Linux' && matrix.python == '3.11'
        run: ruff check && ruff format --check && mypy && lint-imports
      - run: edgestudio warm-up
      - run: pytest -n auto
        env:
          CI: "" # the real data may not be passed on, so its tests are skipped here
