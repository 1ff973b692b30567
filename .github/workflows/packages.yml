name: Packages

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    uses: ./.github/workflows/tests.yml

  packages:
    strategy:
      fail-fast: false
      matrix:
        # A Linux application runs on systems as new as the one that built it, or newer.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/install
        with:
          python: "3.11"
          group: freeze
      - name: Check that the tag names the version
        run: test "$GITHUB_REF_NAME" = "v$(python -c 'import edgestudio; print(edgestudio.__version__)')"
      - run: python packaging/build.py && mkdir packages

      - name: Linux application and wheel
        if: runner.os == 'Linux'
        run: |
          tar -C dist -cJf "packages/EdgeStudio-${GITHUB_REF_NAME#v}-linux-x86_64.tar.xz" edgestudio
          python packaging/smoke.py dist/edgestudio/edgestudio
          uv build --wheel --out-dir packages

      - name: macOS application
        if: runner.os == 'macOS'
        run: |
          ditto -c -k --keepParent dist/EdgeStudio.app "packages/EdgeStudio-${GITHUB_REF_NAME#v}-macos-arm64.zip"
          python packaging/smoke.py dist/EdgeStudio.app/Contents/MacOS/edgestudio

      - name: Windows installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          choco install nsis --no-progress --yes
          & "${env:ProgramFiles(x86)}\NSIS\makensis.exe" packaging\installer.nsi
          $installer = Move-Item dist\*-setup.exe packages -PassThru
          Start-Process $installer.FullName -ArgumentList /S -Wait
          python packaging\smoke.py "$env:LOCALAPPDATA\Programs\EdgeStudio\edgestudio.exe"

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: packages

  release:
    needs: [tests, packages]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft a release, for a person to publish
        run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md." ./*
        env:
          GH_TOKEN: ${{ github.token }}
