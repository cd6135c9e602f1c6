# This workflow has not been run yet.
name: Tests
on: [push, pull_request]
permissions:
  contents: read
jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: r-lib/actions/setup-r@v2
      - run: python -m pip install ".[test]"
      - run: python .ci/journey.py
      # The browser tests skip where there is no browser, unless CI is set.
      - run: python -m pytest -n auto
        env:
          CI: ""
