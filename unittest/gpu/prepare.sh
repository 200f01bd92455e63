# shellcheck shell=bash disable=SC2034,SC2154
# For unittest/gpu/run: builds what its parts need from the packed kit, with no network and no Ninja.

kit=$root/unittest/gpu/kit
work=$root/build-gpu
build=$work/build
prefix=$work/usr
host=${ML_ANI_LAMMPS_BUILD:-$work/lammps/build}
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs OMP_NUM_THREADS=1

# quietly COMMAND...: its output goes to the build log, whose end is shown if it fails.
quietly() {
  "$@" >>"$work/build.log" 2>&1 || { tail -n 30 "$work/build.log" >&2 && die "$* failed. See $work/build.log"; }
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

configure_kit() {
  local libraries
  say "Configuring. The builds' output goes to $work/build.log"
  [[ -f $prefix/lib/libgtest_main.a ]] || unpack_libraries
  [[ ${ML_ANI_LAMMPS_BUILD:-} || -f $host/styles/style_pair.h ]] || configure_lammps
  libraries=$(dirname "$prefix"/lib/*/libz.so)
  quietly cmake -S "$root" -B "$build" -DML_ANI_LAMMPS_BUILD="$host" -DML_ANI_CUDA="$([[ $emulated ]] && echo AUTO || echo ON)" \
    -DCMAKE_PREFIX_PATH="$prefix;$libraries/cmake" -DCMAKE_LIBRARY_PATH="$libraries"
  grep 'CUDA compiler identification' "$work/build.log" | tail -n 1 || true
}

make_targets() { quietly cmake --build "$build" --target "$@"; }

make_lammps() {
  [[ ${ML_ANI_LAMMPS_BUILD:-} ]] || quietly cmake --build "$host" --target lmp
  make_targets "$launcher"
}

# Sets model and model_name. Eight copies of one member cost what eight members do.
make_model() {
  if [[ -f $kit/ani2x-first.safetensors ]]; then
    model=$work/ani2x-first-8.safetensors model_name="ANI-2x's first member"
    make_targets repeat_member
    "$build/unittest/gpu/repeat_member" "$kit/ani2x-first.safetensors" 8 "$model"
  else
    model=$root/potentials/ani1x.safetensors model_name=ANI-1x
    skip ANI-2x "the kit was packed without it, so ANI-1x takes its place"
  fi
}
