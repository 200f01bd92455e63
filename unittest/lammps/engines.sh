# shellcheck shell=bash
# For any suite that has built a launcher: the tests of this folder whose results depend on the engine.

# lammps_tests_on 'LAUNCHER [OPTION...]' STYLE 'KEYWORDS' [CTEST_OPTION...]: LAUNCHER is relative to the root.
lammps_tests_on() {
  say "LAMMPS tests on $1, pair_style $2 $3"
  configure_once default
  build default unittest/lammps/all
  TEST_LABEL="$1, $3: " ANI_TEST_LMP="'$root'/$1" ANI_TEST_STYLE=$2 ANI_TEST_OPTIONS=$3 \
    ctest_folder build/unittest/lammps -R '^Engine' "${@:4}"
}
