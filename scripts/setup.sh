# shellcheck shell=bash
# Sourced by the other scripts. Nothing here writes to standard output or reads standard input.
#
# ENKI_BUILD names another build folder, and ENKI_CMAKE_FLAGS gives CMake more arguments for it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${ENKI_BUILD:-$root/build/release}

# Installs whichever of these Debian packages are missing. On other systems it can only name them, if the
# build then fails.
need_packages() {
  wanted+=("$@")
  command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
  local installed missing=() package elevate=()
  installed=$'\n'$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)$'\n'
  for package; do
    [[ $installed == *$'\n'"installed $package"$'\n'* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "enki: installing ${missing[*]}" >&2
  ((EUID == 0)) || elevate=(sudo)
  # An unreachable third-party source fails the update, and need not stop the install.
  "${elevate[@]}" apt-get update -qq </dev/null >&2 || true
  "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" \
    </dev/null >/dev/null || give_up "could not install the packages"
  rm -f "$build/built" # CMake may find more now
}

give_up() {
  echo "enki: $1. It needs these packages, by their Debian names: ${wanted[*]}" >&2
  exit 1
}

is_built() {
  [[ -e $build/built ]] && compgen -G "$build/enki/core.*" >/dev/null &&
    [[ -z $(find "$root"/{src,include,shaders,cmake,CMakeLists.txt} -newer "$build/built" -print -quit) ]]
}

compile() {
  is_built && return
  echo "enki: building in $build" >&2
  touch "$build/started"
  # CMake refuses a cache that was made where the checkout used to be.
  grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$build/CMakeCache.txt" || rm -rf "$build"/{CMakeCache.txt,CMakeFiles}
  # shellcheck disable=SC2086 # the flags are several words
  if ! { cmake -S "$root" -B "$build" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_RULE_MESSAGES=OFF ${ENKI_CMAKE_FLAGS:-} &&
    cmake --build "$build" --parallel "$(getconf _NPROCESSORS_ONLN)"; } </dev/null >"$build/log" 2>&1; then
    cat "$build/log" >&2
    give_up "the build failed"
  fi
  mv "$build/started" "$build/built"
}

# Builds the module if it is out of date, and puts it on Lua's paths.
need_enki() {
  need_packages gcc g++ make cmake lua5.4 liblua5.4-dev libvulkan-dev mesa-vulkan-drivers libshaderc-dev glslang-dev \
    spirv-tools libpng-dev libcsv-dev
  [[ -z ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]] || need_packages libglfw3-dev
  command -v lua5.4 >/dev/null || give_up "lua5.4 was not found"
  if ! is_built; then
    mkdir -p "$build"
    # Two scripts that start together take turns.
    (
      ! command -v flock >/dev/null || flock 8
      compile
    ) 8>"$build/lock" || exit 1
  fi
  export LUA_PATH="$root/lua/?.lua;$root/lua/?/init.lua;${LUA_PATH_5_4:-${LUA_PATH:-;}}"
  export LUA_CPATH="$build/?.so;${LUA_CPATH_5_4:-${LUA_CPATH:-;}}"
  unset LUA_{,C}PATH_5_{4,5} # they would come first
}

# After need_enki: builds the programs of spec/native, and tells the specs where they are.
need_spec_programs() {
  export ENKI_NATIVE=$build/native
  [[ -e $ENKI_NATIVE/built && -z $(find "$root"/{src,include,spec/native,examples/host.c} -newer "$ENKI_NATIVE/built" -print -quit) ]] && return
  (
    ! command -v flock >/dev/null || flock 8
    cmake -S "$root" -B "$build" -DENKI_SPEC_PROGRAMS=ON && cmake --build "$build" --target spec_programs
  ) 8>"$build/lock" </dev/null >"$build/log" 2>&1 || {
    cat "$build/log" >&2
    give_up "the specs' programs failed to build"
  }
  touch "$ENKI_NATIVE/built"
}

# private_apt FOLDER KIND RELEASE ARGUMENTS: apt-get in a folder, for a part of Debian that this system does not use.
private_apt() {
  local folder=$1 mirror
  mkdir -p "$folder"/{lists/partial,cache/archives/partial}
  apt-get update -qq
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
  echo "$2 $mirror $3 main" >"$folder/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::Cache=$folder/cache"
    -o "Dir::State::Lists=$folder/lists" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  (cd "$folder" && "${apt[@]}" "${@:4}")
}

# Unpacks the Debian source packages that are missing from $sources.
sources=$root/build/sources
need_sources() {
  local package missing=()
  need_packages dpkg-dev
  for package; do
    compgen -G "$sources/$package-*/debian" >/dev/null || missing+=("$package")
  done
  ((${#missing[@]} == 0)) || private_apt "$sources" deb-src bookworm source "${missing[@]}" >/dev/null 2>&1 ||
    give_up "could not get the sources of ${missing[*]}"
}

# quietly COMMAND shows its output only if it fails.
quietly() {
  local output
  output=$("$@" </dev/null 2>&1) || {
    echo "$output" >&2
    give_up "this failed: $*"
  }
}
