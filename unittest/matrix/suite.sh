# shellcheck shell=bash
# The LAMMPS-facing sources compile against both pinned releases, with and without MPI.

# compile_against SOURCE_TREE FLAG...
compile_against() {
  find src/ML-ANI src/plugin -type d -printf 'build/matrix/%p\0' | xargs -0 mkdir -p
  printf '%s\n' src/ML-ANI/*.cpp src/ML-ANI/*/*.cpp src/plugin/stub.cpp | CCACHE_BASEDIR=$root xargs -P "$jobs" -I{} \
    ccache c++ -c {} -o build/matrix/{}.o -std=c++17 -fopenmp -Wall -Wextra -Werror -Isrc -Isrc/ML-ANI -isystem "$1/src" \
    -DANI_LIBRARY='""' "${@:2}"
}

read -ra mpi_flags <<<"$(mpicxx --showme:compile | sed 's/-I/-isystem /g') -DOMPI_SKIP_MPICXX"
for version in 4Feb2025 4Jul2026; do
  tree=$(fetch_or_skip "LAMMPS $version" cmake/get-lammps $version)
  if [[ $tree ]]; then
    check "LAMMPS $version with MPI" compile_against "$tree" "${mpi_flags[@]}"
    check "LAMMPS $version without MPI" compile_against "$tree" -isystem "$tree/src/STUBS"
  fi
done
