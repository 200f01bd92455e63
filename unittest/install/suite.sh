# shellcheck shell=bash
# Each way of installing, outside the checkout, followed by the main job.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset LAMMPS_POTENTIALS LAMMPS_PLUGIN_PATH
export XDG_DATA_HOME=$work/no-downloads

# water_runs PLACE COMMAND...: the command runs water, with the plugin and the model that are under PLACE.
water_runs() (
  cd "$(mktemp -d -p "$work")" || exit
  cp "$root"/examples/water/* .
  "${@:2}" | tee output
  grep -q "ns/day" output && grep -F "$1" output | grep -q ani1x.safetensors && ! grep -F "$root/" output
)

# unpack COMPONENT: prints the prefix, which has a space in it and is not where the archive put it.
unpack() {
  tar -xf "$work"/ml-ani-*-"$1".tar.gz -C "$work"
  mv "$work"/ml-ani-*/ "$work/moved $1"
  echo "$work/moved $1"
}

without_build_tools() {
  local tool
  mkdir -p "$work/no-tools"
  for tool in c++ g++ cmake ninja make; do ln -sf /bin/false "$work/no-tools/$tool"; done
  PATH=$work/no-tools:$PATH "$@"
}

build default lmp
cpack --config build/CPackConfig.cmake -B "$work" >/dev/null
bundle=$(unpack bundle)
plugin=$(unpack plugin)
cmake --install build --prefix "$work/prefix" >/dev/null
git clone --quiet "file://$root" "$work/clone"

check "install: the bundle, with no compiler" \
  water_runs "$bundle" without_build_tools "$bundle/share/ml-ani/examples/run" water --short
check "install: the plugin's archive in another LAMMPS, on two ranks" \
  water_runs "$plugin" env OMP_NUM_THREADS=1 LAMMPS_PLUGIN_PATH="$plugin/lib/ml-ani" \
  mpirun -np 2 "$work/prefix/libexec/ml-ani/lmp" -in in.water -var short 1
check "install: examples/run from the plugin's archive" \
  water_runs "$plugin" env LMP="$work/prefix/libexec/ml-ani/lmp" "$plugin/share/ml-ani/examples/run" water --short
check "install: cmake --install" water_runs "$work/prefix" "$work/prefix/bin/lmp-ani" -in in.water -var short 1
check "install: a fresh clone" water_runs "$work/clone" "$work/clone/examples/run" water --short
