# Builds the desktop bundles for a version tag. None is signed. This workflow has never been run:
# docs/installing.md says what has been tested, and how.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          awk '!/^#/ {print $2}' resources/linux/libraries.txt | xargs sudo apt-get install -y
      - if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      # On Windows this also makes the installer and the portable zip.
      - run: python scripts/bundle.py
      - if: runner.os == 'Windows'
        run: .venv/Scripts/python scripts/check_installer.py
      # An archive keeps the permissions and links that the artifact store would lose.
      - if: runner.os == 'Linux'
        run: tar -C dist -czf dist/fairdesk-linux.tar.gz fairdesk
      - if: runner.os == 'macOS'
        run: ditto -c -k --keepParent dist/fairdesk.app dist/fairdesk-macos.zip
      - uses: actions/upload-artifact@v4
        with:
          name: fairdesk-${{ runner.os }}
          path: dist/fairdesk-*.*
          if-no-files-found: error
