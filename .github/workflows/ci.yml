name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - name: Every test
        if: runner.os == 'Linux'
        # As root it installs its system packages, and runs the agents with no network.
        run: sudo env "PATH=$PATH" CI=1 npm test
      - name: Install what the tests run
        if: runner.os == 'macOS'
        run: brew install git-lfs git-crypt direnv fish gh
      - name: Checks, and the unit and engine tests that this system can run
        if: runner.os != 'Linux'
        run: npm test
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results-${{ matrix.os }}
          path: test-results
          if-no-files-found: ignore

  package:
    strategy:
      fail-fast: false
      matrix:
        # Native modules are installed for the machine at hand, so each architecture has a runner.
        os: [ubuntu-24.04, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - name: Package
        env:
          MUSTER_UPDATE_FEED: ${{ vars.MUSTER_UPDATE_FEED }}
          MUSTER_MAINTAINER: ${{ vars.MUSTER_MAINTAINER }}
          MUSTER_HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
          # Only a tag is signed.
          CSC_LINK: ${{ github.ref_type == 'tag' && secrets[format('{0}_CSC_LINK', runner.os)] || '' }}
          CSC_KEY_PASSWORD: ${{ github.ref_type == 'tag' && secrets[format('{0}_CSC_KEY_PASSWORD', runner.os)] || '' }}
          APPLE_ID: ${{ github.ref_type == 'tag' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ github.ref_type == 'tag' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ github.ref_type == 'tag' && secrets.APPLE_TEAM_ID || '' }}
        run: |
          # electron-builder takes an empty value for a path.
          if [ -z "$CSC_LINK" ]; then unset CSC_LINK CSC_KEY_PASSWORD; fi
          npm run package
      - name: Install the deb and run it
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb ./dist/*.deb
          muster --version
          grep -q x-scheme-handler/muster /usr/share/applications/muster.desktop
          xvfb-run -a node scripts/smoke.mjs /opt/Muster/muster-app
          sudo apt-get purge -y muster
          test ! -e /opt/Muster
          test ! -e /etc/apparmor.d/muster-app
      - name: Mount the AppImage and load a native module
        if: runner.os == 'Linux'
        run: ELECTRON_RUN_AS_NODE=1 dist/*.AppImage -e 'require(process.env.APPDIR + "/resources/app/node_modules/node-pty")' -- --no-sandbox
      - name: Run the app from the dmg
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/dmg"
          node scripts/smoke.mjs "$RUNNER_TEMP/dmg/Muster.app/Contents/MacOS/Muster"
      - name: Run the installer and the app
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait -FilePath (Get-Item dist/*-setup.exe).FullName -ArgumentList '/S'
          Get-Item HKCU:\Software\Classes\muster\shell\open\command
          node scripts/smoke.mjs "$env:LOCALAPPDATA\Programs\muster\Muster.exe"
      - uses: actions/upload-artifact@v4
        with:
          name: muster-${{ runner.os }}-${{ runner.arch }}
          if-no-files-found: error
          path: |
            dist/*.AppImage
            dist/*.deb
            dist/*.dmg
            dist/*.zip
            dist/*.exe
            dist/*.blockmap
            dist/latest*.yml
