# shellcheck shell=bash
# The part "kokkos" of unittest/gpu/run: ani/kk as a plugin in a KOKKOS LAMMPS that the user has built.
# With --emulated, a LAMMPS with a host back end takes its place.

kokkos() {
  local lmp=$build/lmp start="-sf kk -k on g 1" engine newton package members
  [[ ! $emulated ]] || start="-sf kk -k on t 1"
  grep -qs ANI_KOKKOS_STYLES "$build/compile_commands.json" ||
    die "the plugin has no ani/kk. Set ML_ANI_LAMMPS_BUILD to a LAMMPS built with PKG_KOKKOS and BUILD_SHARED_LIBS"
  make_targets lmp test_lammps
  make_model
  for engine in tuned portable; do
    for newton in "neigh half newton on" "neigh full newton off"; do
      read -ra package <<<"$start -pk kokkos $newton comm device"
      ANI_TEST_LMP="'$lmp' ${package[*]}" ANI_TEST_STYLE=ani/kk ANI_TEST_OPTIONS="engine $engine" ANI_TEST_MAX_RANKS=1 \
        gtest "TorchANI's cases, engine $engine, $newton" "$build/unittest/lammps/test_lammps" --gtest_filter='*EngineCase*'
      for members in 1 8; do
        say "$model_name, whole ani/kk steps, engine $engine, $newton, ensemble $members:"
        # On every output step, KOKKOS copies all atom arrays to the host.
        in_lammps $members "${copies[@]}" -var steps "$steps" -var output_every "$steps" \
          -var keywords "engine $engine" "${package[@]}" | grep -E '^(ERROR|ML-ANI engine|Performance|Pair|Neigh|Comm|Modify)\b'
      done
    done
  done
  record passed "ani/kk's benchmark"
}
