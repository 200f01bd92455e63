# shellcheck shell=bash
# The tests of unittest/lammps, through ani/kk.

# shellcheck source=unittest/lammps/engines.sh
source unittest/lammps/engines.sh

lmp="build-kokkos/lmp -sf kk -k on t"
as_on_a_gpu="-pk kokkos neigh full newton off comm device"
lammps_tests_on "$lmp 2" ani/kk "engine tuned"
lammps_tests_on "$lmp 1 $as_on_a_gpu" ani/kk "engine portable"

# The other settings and names, on a periodic case with one rank and with two.
one_case=(-R 'EngineCase.*ani1x_diamond')
lammps_tests_on "$lmp 1 $as_on_a_gpu" ani/kk/device "engine tuned" "${one_case[@]}"
lammps_tests_on "$lmp 1 -pk kokkos neigh full newton off comm host" ani/kk/host "engine portable" "${one_case[@]}"
lammps_tests_on "$lmp 2 -pk kokkos neigh half comm device neigh/transpose on" ani/kk "engine portable" "${one_case[@]}"
lammps_tests_on "$lmp 1" ani/kk "engine reference" "${one_case[@]}"
lammps_tests_on "$lmp 1" ani "engine portable" "${one_case[@]}"  # only ani/kk has this engine
lammps_tests_on build-kokkos/lmp ani "engine tuned" "${one_case[@]}"

# As a plugin, whose styles replace the built-in ones.
cmake -G Ninja -B build-kokkos-plugin --log-level NOTICE -DML_ANI_LAMMPS_BUILD=build-kokkos -DML_ANI_{CUDA,TESTS}=OFF
cmake --build build-kokkos-plugin -j "$jobs" --target lmp
check "the tests configure against this release too" \
  cmake -G Ninja -B build-kokkos-plugin/with-tests -DML_ANI_LAMMPS_BUILD=build-kokkos -DML_ANI_{CUDA,TORCH}=OFF
# says LAMMPS_COMMAND TEXT
says() { env -u LAMMPS_PLUGIN_PATH build-kokkos/lmp -log none -k on <<<"$1" | grep "$2"; }
check "the plugin registers ani/kk" says "plugin load build-kokkos-plugin/aniplugin.so" "Overriding.*ani/kk/device"
lammps_tests_on "build-kokkos-plugin/lmp -sf kk -k on t 1 $as_on_a_gpu" ani/kk "engine portable" "${one_case[@]}"
if ! grep -q '^ML_ANI_LAMMPS_VERSION:.*=4Jul2026' build/CMakeCache.txt; then
  check "a plugin for another release is refused" says "plugin load build/aniplugin.so" "this LAMMPS has 4 Jul 2026"
fi
