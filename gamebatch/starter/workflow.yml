name: @NAME@
on: [push, pull_request]
permissions:
  contents: read
env:
  # Where pip gets gamebatch: "git+" and its clone URL, or the path of a wheel in this repository.
  # It is written here because a fork gets no repository variables.
  GAMEBATCH_SOURCE: @SOURCE@
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: {python-version: "3.12"}
      - name: Install gamebatch
        run: |
          if [ -z "$GAMEBATCH_SOURCE" ]; then
            echo "::error::Set GAMEBATCH_SOURCE in this workflow's file to git+ and gamebatch's clone URL, or to a wheel's path."
            exit 1
          fi
          pip install "$GAMEBATCH_SOURCE"
      - run: @CHECK@
        working-directory: @FOLDER@
