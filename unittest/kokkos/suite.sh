# shellcheck shell=bash
# Leaves build-kokkos/lmp, an OpenMP KOKKOS LAMMPS with ML-ANI built in, and tests ani/kk on it.

tree=$(fetch_or_skip kokkos cmake/get-lammps 4Jul2026)
[[ $tree ]] || return 0
[[ -d $tree/lib/kokkos ]] || [[ $(fetch_or_skip kokkos cmake/debian kokkos) ]] || return 0

ML_ANI_LAMMPS_SOURCE=$tree ML_ANI_LAMMPS_PACKAGES='' cmake/build-kokkos openmp -B build-kokkos \
  -DPKG_{RIGID,REPLICA,PHONON,EXTRA-FIX,EXTRA-DUMP}=OFF \
  -DCMAKE_PROJECT_lammps_INCLUDE="$root/unittest/kokkos/trimmed-lammps.cmake"

cmake --build build-kokkos -j "$jobs" --target test_portable
ctest_folder build-kokkos/ml-ani/unittest/kokkos -E shared_teams
# Threads that share a team spin at its barriers, so these tests need the cores to themselves.
jobs=1 ctest_folder build-kokkos/ml-ani/unittest/kokkos -R shared_teams -E "TorchAni|Batch"

# shellcheck source=unittest/kokkos/styles.sh
source unittest/kokkos/styles.sh
# shellcheck source=unittest/kokkos/other-builds.sh
source unittest/kokkos/other-builds.sh
