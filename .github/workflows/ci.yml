name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    env:
      # The labelled clips are not ours to publish, so the tests that read them skip here.
      WITHOUT_TEST_CLIPS: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.15
            3.11
          cache: pip
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/huggingface
            ~/.cache/vurf_nb
          key: models-${{ hashFiles('vurf_nb/settings/fields.py') }}
      - run: bash .ci/run
