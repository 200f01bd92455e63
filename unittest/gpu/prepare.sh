# shellcheck shell=bash disable=SC2034,SC2154
# For unittest/gpu/run: builds what its parts need from the packed kit, with no network.

kit=$root/unittest/gpu/kit
work=$root/build-gpu
build=$work/build
prefix=$work/usr
host=${ML_ANI_LAMMPS_BUILD:-$work/lammps/build}
out=${OUT:-$work}
# The kit has room for half of ANI-2x's members. Those four, twice over, cost what all eight do.
model=$work/ani2x-half-twice.safetensors model_name=ANI-2x
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs OMP_NUM_THREADS=1
command -v make >/dev/null || export CMAKE_GENERATOR=Ninja

# quietly COMMAND...: its output goes to the build log, whose end is shown if it fails.
quietly() {
  "$@" >>"$out/build.log" 2>&1 || { tail -n 30 "$out/build.log" >&2 && die "$* failed. See $out/build.log"; }
}

describe_machine() {
  date -u
  if [[ $emulated ]]; then
    say "The emulator stands in for the card, so the times mean nothing."
  else
    nvidia-smi --query-gpu=name,compute_cap,memory.total,driver_version --format=csv
  fi
  say "$jobs cores;$(grep -m1 'model name' /proc/cpuinfo | cut -d: -f2); $("${CXX:-c++}" --version | sed -n 1p)"
}

unpack_libraries() {
  tar -xzf "$kit/libraries.tar.gz" -C "$work"
  quietly cmake -S "$prefix/src/googletest" -B "$work/googletest" -DCMAKE_INSTALL_PREFIX="$prefix" \
    -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_POSITION_INDEPENDENT_CODE=ON
  quietly cmake --build "$work/googletest" --target install
}

configure_lammps() {
  mkdir -p "$work/lammps"
  tar -xzf "$kit/lammps.tar.gz" -C "$work/lammps"
  quietly cmake -S "$work/lammps/cmake" -B "$host" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" \
    -DBUILD_MPI=OFF -DBUILD_SHARED_LIBS=ON -DPKG_PLUGIN=ON -DDOWNLOAD_POTENTIALS=OFF -DWITH_{CURL,FFMPEG,JPEG,PNG}=OFF
}

# configure_kit CMAKE_OPTION...: without a list of architectures, CMake builds for this machine's card alone.
configure_kit() {
  local libraries
  [[ -f $prefix/lib/libgtest_main.a ]] || unpack_libraries
  libraries=$(dirname "$prefix"/lib/*/libz.so)
  quietly cmake -S "$root" -B "$build" -DML_ANI_CUDA="$([[ $emulated ]] && echo OFF || echo ON)" \
    -DCMAKE_PREFIX_PATH="$prefix;$libraries/cmake" -DCMAKE_LIBRARY_PATH="$libraries" "$@"
}

make_programs() {
  say "Building. The output goes to $out/build.log"
  configure_kit -DML_ANI_LAMMPS=OFF
  grep 'CUDA compiler identification' "$out/build.log" | tail -n 1 || true
  quietly cmake --build "$build" --target "$tests" "$benchmark" repeat_members
  "$build/unittest/gpu/repeat_members" "$kit/ani2x-half.safetensors" 8 "$model"
}

# make_with_lammps TARGET...
make_with_lammps() {
  if [[ -z ${ML_ANI_LAMMPS_BUILD:-} ]]; then
    [[ -f $host/styles/style_pair.h ]] || configure_lammps
    quietly cmake --build "$host" --target lmp
  fi
  configure_kit -DML_ANI_LAMMPS=ON -DML_ANI_LAMMPS_BUILD="$host"
  quietly cmake --build "$build" --target "$@"
}
