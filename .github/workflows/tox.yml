name: tox

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tox:
    runs-on: ${{ matrix.os || 'ubuntu-latest' }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", envs: "py311-plain,py311-extras" }
          - { python: "3.12", envs: "py312-plain,py312-extras" }
          - { python: "3.13", envs: "py313-plain,py313-extras" }
          - { python: "3.14", envs: "py314-plain,py314-extras" }
          - { python: "3.11", envs: "lint,types,conformance,package" }
          - { python: "3.13", envs: "slow,web" }
          - { os: windows-latest, python: "3.12", envs: "py312-plain,py312-extras,conformance" }
          - { os: macos-latest, python: "3.13", envs: "py313-plain,py313-extras,conformance" }
          # Intel Macs get an older numba.
          - { os: macos-15-intel, python: "3.12", envs: "py312-extras" }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install tox
      - run: python -m tox -e "${{ matrix.envs }}"
        env:
          CHROMIUM: /usr/bin/google-chrome
