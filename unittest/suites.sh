# shellcheck shell=bash
# What test suites are written with. Results go to one tally, which nested scripts share.

# shellcheck source=cmake/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/common.sh"

# Tests start more ranks than there are cores, and may run as root in a container.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_hwloc_base_binding_policy=none
export OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive OMP_PROC_BIND=false
# One machine needs no search for network cards, which takes longer than most tests.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_ess_singleton_isolated=1
# Open MPI otherwise waits a second or two before it ends a job that has failed, as many tests expect.
export OMPI_MCA_odls_base_sigkill_timeout=0
export OMPI_MCA_orte_create_session_dirs=0 PATH=$root/unittest/support/bin:$PATH

if [[ -z ${ML_ANI_TALLY:-} ]]; then
  ML_ANI_TALLY=$(mktemp -d)
  export ML_ANI_TALLY
  tally_owner=$$
  trap 'rm -rf "$ML_ANI_TALLY"' EXIT
  touch "$ML_ANI_TALLY"/{passed,failed,skipped,times}
fi

record() { echo "$2" >>"$ML_ANI_TALLY/$1"; }

# skip NAME REASON
skip() {
  say "SKIPPED $1: $2"
  record skipped "$1: $2"
}

# fetch_or_skip NAME COMMAND...: prints what the command does, or nothing if its download is out of reach.
fetch_or_skip() {
  local status=0
  "${@:2}" || status=$?
  ((status == unavailable)) || return $status
  skip "$1" "it cannot be downloaded on this machine"
}

# check NAME COMMAND...: one test, which passes if the command does. Its output is shown if it fails.
check() {
  local name=$1 output
  shift
  if output=$("$@" 2>&1); then
    say "passed  $name"
    record passed "$name"
  else
    say "$output"$'\n'"FAILED  $name"
    record failed "$name"
  fi
}

# junit_tests COMMAND...: runs a test runner that writes JUnit XML to $junit, and tallies each of its tests.
junit=$ML_ANI_TALLY/junit.xml
junit_tests() {
  local status=0 failures
  failures=$(wc -l <"$ML_ANI_TALLY/failed")
  rm -f "$junit"
  "$@" || status=$?
  python3 "$root/unittest/tally.py" "$junit" "$ML_ANI_TALLY"
  ((status == 0 || $(wc -l <"$ML_ANI_TALLY/failed") > failures)) || record failed "$* (exit status $status)"
}

# ctest_folder FOLDER [CTEST_OPTION...]
ctest_folder() {
  junit_tests ctest --test-dir "$@" -j "$jobs" --progress --output-on-failure --no-tests=error --output-junit "$junit"
}

# configure_once PRESET: a folder may date from before the test packages were installed.
configure_once() {
  [[ -f $ML_ANI_TALLY/configured-$1 ]] || { configure "$1" && touch "$ML_ANI_TALLY/configured-$1"; }
}

# cmake_suite PRESET SUITE [CTEST_OPTION...]: builds unittest/SUITE/CMakeLists.txt and runs its tests.
cmake_suite() {
  configure_once "$1"
  build "$1" "unittest/$2/all"
  ctest_folder "$(build_folder "$1")/unittest/$2" "${@:3}"
}

# pytest_as_a_user FOLDER: its tests run build/lmp, with the Python packages that the manual and the plots use.
pytest_as_a_user() {
  local tools
  build default lmp
  tools=$(python_environment docs pytest ase matplotlib safetensors huggingface_hub)
  PATH=$tools:$PATH junit_tests pytest -q -p no:cacheprovider --junitxml "$junit" "$1"
}

# part NAME COMMAND...: runs a suite or a stage of CI. A command in it that fails ends that part alone.
part() {
  local start=$SECONDS status
  say $'\n'"=== $1"
  set +e
  (set -e; "${@:2}")
  status=$?
  set -e
  ((status == 0)) || record failed "$1 stopped early (exit status $status)"
  record times "$1 $((SECONDS - start)) s"
}

summary() {
  [[ ${tally_owner:-} == "$$" ]] || return 0
  cd "$ML_ANI_TALLY" || return
  echo $'\n'"Times: $(paste -sd, times | sed 's/,/, /g')"
  sed 's/^/skipped: /' skipped
  sed 's/^/FAILED: /' failed
  echo "$(wc -l <passed) passed, $(wc -l <failed) failed, $(wc -l <skipped) skipped"
  [[ ! -s failed ]]
}
