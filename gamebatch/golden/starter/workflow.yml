# Set the repository variable GAMEBATCH_SOURCE to where gamebatch comes from:
# "git+" and its clone URL, or the path of a wheel in this repository.
name: scenarios
on: [push, pull_request]
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.12"}
      - run: pip install "${SOURCE:?set the repository variable GAMEBATCH_SOURCE}"
        env: {SOURCE: "${{ vars.GAMEBATCH_SOURCE }}"}
      - run: gamebatch check --strict
