# shellcheck shell=bash
# Shared by the project's scripts: where things live, messages, packages and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034
cache=${ML_ANI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ml-ani}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS nproc)}

say() { printf '%s\n' "$*" >&2; }
die() { say "error: $*"; exit 1; }

# A script that cannot deliver, and is not at fault, prints the reason in place of its result and has this status.
unavailable=77
give_up() { echo "$*"; exit $unavailable; }

# fetch VARIABLE COMMAND...: stores what such a script prints, or ends as it ended.
fetch() {
  local fetched status=0
  fetched=$("${@:2}") || status=$?
  ((status != unavailable)) || give_up "$fetched"
  ((status == 0)) || exit $status
  printf -v "$1" %s "$fetched"
}

# from_mirror WHAT PATTERN COMMAND...: runs a download. The pattern finds the mirror's answer that it has no such thing.
from_mirror() {
  local output
  output=$(LC_ALL=C "${@:3}" 2>&1) && return
  say "$output"
  [[ $output =~ $2 ]] || die "$1 could not be downloaded"
  give_up "$1 has left its mirror"
}

# conda_environment FOLDER [OPTION...] PACKAGE...
conda_environment() {
  command -v micromamba >/dev/null || give_up "micromamba is not installed"
  MAMBA_ROOT_PREFIX=$cache/mamba from_mirror "${*:2}" 'does not exist \(perhaps a typo' \
    micromamba create --yes --override-channels -c conda-forge --prefix "$@"
}

# stage NAME COMMAND...: runs it, and says how long it took.
stage() {
  local TIMEFORMAT="=== $1 took %0R s (processor: %0U s user, %0S s system)"
  say "=== $1"
  time "${@:2}"
}

# lock NAME: holds a lock until the calling shell ends, since checkouts share the cache.
lock() {
  local descriptor
  mkdir -p "$cache/locks"
  exec {descriptor}>"$cache/locks/$1"
  flock -n "$descriptor" || { say "Waiting for another run that is preparing $1"; flock "$descriptor"; }
}

# need_packages NAME...: installs the missing Debian packages, or says how to.
need_packages() {
  command -v dpkg-query >/dev/null || return 0  # elsewhere, CMake names what it misses
  local name missing=() as_root=()
  for name; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed* ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  if (($(id -u))); then
    sudo -n true 2>/dev/null || die "system packages are missing. Install them with
  sudo apt-get install ${missing[*]}
or, if you have them from elsewhere, set ML_ANI_HAVE_PACKAGES=1"
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  "${as_root[@]}" apt-get -qq update >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >&2
}
[[ -z ${ML_ANI_HAVE_PACKAGES:-} ]] || need_packages() { :; }

need_build_packages() {
  need_packages g++ cmake ninja-build ccache curl ca-certificates xz-utils libopenmpi-dev openmpi-bin \
    libhwy-dev nlohmann-json3-dev libbz2-dev zlib1g-dev
}

# need_python_headers PYTHON
need_python_headers() {
  [[ -f $("$1" -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] || need_packages python3-dev
}

# python_environment NAME PIP_ARGUMENT...: prints the bin/ folder of a virtual environment in the cache.
python_environment() (
  folder=$cache/python/$1-$(echo "$*" | cksum | cut -d' ' -f1)
  lock "python-$1"
  if [[ ! -f $folder/complete ]]; then
    say "Installing ${*:2} in $folder"
    python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
    python3 -m venv --clear "$folder" && "$folder/bin/pip" install --quiet --no-compile "${@:2}" >&2 || exit 1
    touch "$folder/complete"
  fi
  echo "$folder/bin"
)

build_folder() { [[ $1 == default ]] && echo "$root/build" || echo "$root/build-$1"; }
settings() { env | grep -E '^ML_ANI_(LAMMPS|CUDA|TORCH|CACHE)' | sort || true; }

# configure PRESET
configure() {
  cmake -S "$root" --preset "$1" --log-level NOTICE >&2 && settings >"$(build_folder "$1")/settings"
}

# build PRESET [TARGET...]: configures the preset if it is new or its environment changed, and builds.
build() {
  local folder
  folder=$(build_folder "$1")
  settings | cmp -s - "$folder/settings" || configure "$1" || return
  CMAKE_BUILD_PARALLEL_LEVEL=$jobs cmake --build "$folder" ${2:+--target} "${@:2}" >&2
}
