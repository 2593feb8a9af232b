# shellcheck shell=bash
# Fetches packages of another Debian release or processor. It needs no root, and leaves the system's
# own packages alone.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# private_apt SUITE ARCHITECTURE ARGUMENT...
# With an empty status file, apt believes that nothing is installed and fetches every dependency.
private_apt() {
  local suite=$1 architecture=$2 mirror
  local state=$scratch/$suite-$architecture
  local source="[arch=$architecture signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
  local apt=(apt-get -qq -o Acquire::Retries=3 -o Acquire::Languages=none -o Debug::NoLocking=1
    -o APT::Sandbox::User="$(id -un)" -o Dir::Cache="$state"
    -o APT::Architecture="$architecture" -o APT::Architectures="$architecture"
    -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o Dir::State::Lists="$state/lists" -o Dir::State::Status="$state/status")
  shift 2
  if [[ ! -d $state ]]; then
    # shellcheck disable=SC2016 # apt expands this, not the shell.
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | awk '/\/debian\/?$/ && !seen++')
    if [[ -z $mirror ]]; then
      echo "apt knows no Debian mirror. Run apt-get update, on Debian." >&2
      return 1
    fi
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    printf "%s $source $mirror $suite main\n" deb deb-src >"$state/sources.list"
    "${apt[@]}" update
  fi
  "${apt[@]}" "$@"
}

# unpack SUITE ARCHITECTURE FOLDER PACKAGE...: the packages, with all that they depend on.
unpack() {
  local suite=$1 architecture=$2 folder=$3 package
  shift 3
  private_apt "$suite" "$architecture" install --yes --download-only --no-install-recommends "$@"
  mkdir -p "$folder"
  for package in "$scratch/$suite-$architecture"/archives/*.deb; do
    dpkg-deb --extract "$package" "$folder"
    rm "$package"
  done
}

# unpack_source SUITE PACKAGE FOLDER: the source as its authors released it, without Debian's patches.
unpack_source() {
  local listing uri name hash
  listing=$(private_apt "$1" amd64 source --print-uris "$2" | grep -E '\.orig\.tar\.[a-z0-9]+ ')
  read -r uri name _ hash <<<"$listing"
  /usr/lib/apt/apt-helper -qq -o APT::Sandbox::User="$(id -un)" download-file "${uri//\'/}" "$scratch/$name" "$hash"
  mkdir -p "$3"
  tar -xf "$scratch/$name" -C "$3" --strip-components=1
}

# private_patchelf FOLDER ARGUMENT...: runs the patchelf that was unpacked there.
private_patchelf() {
  local libraries loaders
  libraries=$1/usr/lib/$(uname -m)-linux-gnu
  loaders=("$libraries"/ld-linux-*.so.*)
  "${loaders[0]}" --library-path "$libraries" "$1/usr/bin/patchelf" "${@:2}"
}

# tie_to_private_libraries FOLDER PROGRAM...: makes programs use the libc that was unpacked there.
# It sets an rpath, because LD_LIBRARY_PATH would also reach the programs that these start.
tie_to_private_libraries() {
  local libraries loaders
  libraries=$1/usr/lib/$(uname -m)-linux-gnu
  loaders=("$libraries"/ld-linux-*.so.*)
  private_patchelf "$1" --force-rpath --set-rpath "$libraries:$libraries/pulseaudio" \
    --set-interpreter "${loaders[0]}" "${@:2}"
}
