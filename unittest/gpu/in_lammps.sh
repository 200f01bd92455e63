# shellcheck shell=bash disable=SC2154
# The parts of unittest/gpu/run that need a LAMMPS.

# water_steps KEYWORDS NX NY NZ LAMMPS_ARGUMENT...
water_steps() {
  "$lmp" -in "$root/unittest/gpu/in.benchmark" -log none -cite none -var model "\"$model\"" \
    -var data "\"$water\"" -var elements "${water_elements[*]}" \
    -var keywords "$1" -var nx "$2" -var ny "$3" -var nz "$4" "${@:5}"
}

# time_steps KEYWORDS LAMMPS_ARGUMENT...
time_steps() {
  water_steps "$1" "${copies[@]}" -var steps "$steps" "${@:2}" |
    grep -E '^(ERROR|ML-ANI|Performance|Pair|Neigh|Comm|Modify)\b'
}

torchani_cases() { ANI_TEST_MAX_RANKS=1 gtest "$build/unittest/lammps/test_lammps" --gtest_filter='*EngineCase*'; }

lammps() {
  local members path
  make_with_lammps "$launcher" test_lammps
  for path in plain tensor graph; do
    ANI_TEST_LMP="'$lmp'" ANI_TEST_OPTIONS="device cuda path $path" \
      check "TorchANI's cases through LAMMPS, path $path" torchani_cases
  done
  check "$model_name against the reference engine, each path" water_steps "device cuda member 1" 1 1 1 -var check 1
  for members in 1 8; do
    check "$model_name, whole steps from a host LAMMPS, ensemble $members" time_steps "device cuda ensemble $members"
  done
}

# TorchANI beside ML-ANI on 3,000 atoms of water and the dipeptide, and ani/torch on the same water.
torch() {
  local python=${ML_ANI_PYTHON:-python3} device=cuda members copies=(1 1 1)
  [[ ! $emulated ]] || device=cpu
  if ! "$python" -c "import matplotlib, safetensors, torch, torchani; torch.zeros(1, device='$device')" 2>/dev/null; then
    record "skipped torch: ML_ANI_PYTHON names no Python with PyTorch for CUDA, TorchANI 2, matplotlib and safetensors"
    return
  fi
  export PYTHONPATH=$root/src/python:$root/examples/speed
  configure_kit -DML_ANI_TORCH="$python"
  make_with_lammps lmp lmp_torch
  check "$model_name beside TorchANI" "$python" "$root/examples/speed/compare.py" --lmp "$build/lmp" \
    --model "$model" --systems water dipeptide --device $device --output "$out/torchani"
  for members in 1 8; do
    "$python" "$root/unittest/gpu/export_model.py" "$model" $members "$work/exported.pt"
    lmp=$build-torch/lmp model=$work/exported.pt \
      check "$model_name, whole ani/torch steps, ensemble $members" time_steps "device $device" -var style ani/torch
  done
}

# ani/kk as a plugin in a KOKKOS LAMMPS that the user has built. With --emulated, one with a host back end.
kokkos() {
  local lmp=$build/lmp start="-sf kk -k on g 1" engine newton package members
  [[ ! $emulated ]] || start="-sf kk -k on t 1"
  [[ ${ML_ANI_LAMMPS_BUILD:-} ]] || die "set ML_ANI_LAMMPS_BUILD to a LAMMPS built with PKG_KOKKOS and BUILD_SHARED_LIBS"
  make_with_lammps lmp test_lammps
  grep -qs ANI_KOKKOS_STYLES "$build/compile_commands.json" || die "$ML_ANI_LAMMPS_BUILD was built without PKG_KOKKOS"
  for engine in tuned portable; do
    for newton in "neigh half newton on" "neigh full newton off"; do
      read -ra package <<<"$start -pk kokkos $newton comm device"
      ANI_TEST_LMP="'$lmp' ${package[*]}" ANI_TEST_STYLE=ani/kk ANI_TEST_OPTIONS="engine $engine" \
        check "TorchANI's cases, engine $engine, $newton" torchani_cases
      for members in 1 8; do
        # On every output step, KOKKOS copies all atom arrays to the host.
        check "$model_name, whole ani/kk steps, engine $engine, $newton, ensemble $members" \
          time_steps "engine $engine ensemble $members" -var output_every "$steps" "${package[@]}"
      done
    done
  done
}
