name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm

      - name: Install what the tests need, and let Chromium and Clew make their sandboxes
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap xvfb xauth fonts-noto-core openbox trayer xdotool
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # The whole suite leans on a POSIX shell, GNU tools and X11.
      - if: runner.os == 'Linux'
        run: npm test
      - name: Test the sandbox as root too
        if: runner.os == 'Linux'
        run: sudo env "PATH=$PATH" "XDG_CACHE_HOME=$HOME/.cache" npm run test:unit -- src/main/workspace/sandbox/sandbox.test.ts -t 'keeps a command'

      - run: npm run package:installer
      - run: npm run test:install
      - uses: actions/upload-artifact@v4
        with:
          name: clew-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*.dmg
            dist/*.exe
