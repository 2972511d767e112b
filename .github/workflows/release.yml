# Builds and tests the three installers, on demand or for a tag. A tag also gets a draft release.
name: Release

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  debian:
    name: Build and test for ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [windows, linux]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: python:3.11-bookworm
      options: --privileged # Wine runs in a root of its own.
      volumes:
        - /usr/local/lib/android:/unused/android
        - /usr/share/dotnet:/unused/dotnet
    steps:
      - name: Make room for PyTorch and the models
        run: find /unused -mindepth 2 -delete
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Build
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          python packaging/build.py ${{ matrix.system }}
      - run: python packaging/smoke_test.py ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: installer-${{ matrix.system }}
          path: dist/*
          compression-level: 0
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: screenshots-${{ matrix.system }}
          path: build/installers/screenshots-*

  windows:
    name: Test on real Windows
    needs: debian
    runs-on: windows-2022
    timeout-minutes: 20
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: installer-windows
      - name: Install, run the self-test and uninstall
        shell: pwsh
        run: |
          $app = "$env:LOCALAPPDATA\Programs\EssayLens"
          Start-Process -Wait .\EssayLens-Setup.exe /S
          & "$app\essaylens.cmd" self-test
          if ($LASTEXITCODE) { throw "The self-test failed" }
          Start-Process -Wait "$app\Uninstall.exe" /S
          if (Test-Path "$app\runtime") { throw "The uninstaller left files" }

  macos:
    name: Build and test for macos
    runs-on: macos-15
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - run: python packaging/build.py macos
      - run: python packaging/smoke_test.py macos
      - uses: actions/upload-artifact@v4
        with:
          name: installer-macos
          path: dist/*
          compression-level: 0
          if-no-files-found: error

  release:
    name: Draft the release
    if: github.ref_type == 'tag'
    needs: [debian, windows, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: installer-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum EssayLens-Setup.exe EssayLens.dmg essaylens_amd64.deb > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./* --draft --verify-tag \
            --notes "The installers are unsigned. See docs/installers.md."
