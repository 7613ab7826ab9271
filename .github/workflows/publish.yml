# A tag such as v0.2.0 goes to PyPI. No token is stored: on PyPI, add this file and the
# environment `pypi` as the project's trusted publisher.
name: Publish

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install build twine
      - run: python -m build
      - run: python -m twine check --strict dist/*
      - name: The tag is the package's version
        run: ls "dist/playfield-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v5
        with:
          name: dist
          path: dist

  publish:
    needs: [test, build]
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
