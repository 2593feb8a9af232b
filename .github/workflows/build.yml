name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  GODOT_VERSION: 4.6.3

defaults:
  run:
    shell: bash

jobs:
  test:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: Linux
            os: ubuntu-24.04
            archive: linux.x86_64
            executable: Godot_v*_linux.x86_64
            data: .local/share/godot
            templates: linux_release.x86_64
          # The other two runners have no OpenGL to draw a window with.
          - name: Windows
            os: windows-latest
            archive: win64.exe
            executable: Godot_v*_win64.exe
            data: AppData/Roaming/Godot
            templates: windows_release_x86_64*
            options: --headless
          - name: macOS
            os: macos-latest
            archive: macos.universal
            executable: Godot.app/Contents/MacOS/Godot
            data: Library/Application Support/Godot
            templates: macos.zip
            options: --headless
    steps:
      - uses: actions/checkout@v6

      - name: Install Godot and its release template
        working-directory: ${{ runner.temp }}
        env:
          GH_TOKEN: ${{ github.token }}
          TEMPLATES: ${{ matrix.templates }}
        run: |
          name=Godot_v$GODOT_VERSION-stable
          gh release download "$GODOT_VERSION-stable" --repo godotengine/godot \
            --pattern "${name}_${{ matrix.archive }}.zip" --pattern "${name}_export_templates.tpz"
          unzip -q "${name}_${{ matrix.archive }}.zip"
          executables=(${{ matrix.executable }})
          echo "GODOT=$RUNNER_TEMP/${executables[0]}" >>"$GITHUB_ENV"
          folder="$HOME/${{ matrix.data }}/export_templates/$GODOT_VERSION.stable"
          mkdir -p "$folder"
          unzip -q -j "${name}_export_templates.tpz" "templates/$TEMPLATES" -d "$folder"

      - name: Install a virtual display and the GDScript linters
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb libgl1 libgl1-mesa-dri libglx-mesa0 \
            libxcursor1 libxi6 libxinerama1 libxkbcommon0 libxrandr2
          pipx install gdtoolkit==4.5.0

      - name: Install Rust
        run: rustup toolchain install 1.95.0 --profile default && rustup default 1.95.0

      - name: Add both Mac architectures
        if: runner.os == 'macOS'
        run: rustup target add aarch64-apple-darwin x86_64-apple-darwin

      - name: Lint
        if: runner.os == 'Linux'
        run: cargo xtask lint

      - name: Test
        run: cargo xtask test ${{ matrix.options }}

  android:
    name: Android
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6

      - name: Install Rust
        run: |
          rustup toolchain install 1.95.0 --profile minimal --target aarch64-linux-android
          rustup default 1.95.0

      # The runner has the NDK, and sets ANDROID_NDK_HOME.
      - run: cargo xtask build --platform android

      - uses: actions/upload-artifact@v6
        with:
          name: android
          path: addons/wsrf/bin/
          if-no-files-found: error

  package:
    name: One zip
    needs: [test, android]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # The tools for other platforms are fetched on Debian. They link for glibc 2.28, as Godot does.
    container: rust:1.95.0-bookworm
    steps:
      - uses: actions/checkout@v6

      - name: Install Python
        run: apt-get update && apt-get install --yes python3-venv

      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - uses: actions/download-artifact@v7
        with:
          name: android
          path: addons/wsrf/bin

      - run: cargo xtask package --all-platforms

      - uses: actions/upload-artifact@v6
        with:
          name: wsrf
          path: dist/wsrf-*.zip
          if-no-files-found: error
