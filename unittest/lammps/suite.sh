# shellcheck shell=bash
# The pair style through a real LAMMPS. The kokkos suite runs the same tests on ani/kk.

# shellcheck source=unittest/lammps/engines.sh
source unittest/lammps/engines.sh

cmake_suite default lammps -E '^TwoGpus'

# The largest cases take these two engines long, and reach nothing in the pair style that the others do not.
large_cases='EngineCase.*ani1x_water'
lammps_tests_on build/lmp ani "engine reference" -E "$large_cases"
if [[ $(uname -m) == x86_64 ]]; then
  build default lmp_emulated
  lammps_tests_on build-emulated/lmp ani "device cuda" -R '^(Engine|TwoGpus)' -E "$large_cases"
else
  skip "LAMMPS tests on the emulated CUDA engine" "the emulator needs x86-64"
fi
