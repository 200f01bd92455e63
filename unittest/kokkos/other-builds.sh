# shellcheck shell=bash
# The Kokkos builds that cannot be run here must at least compile.

# The include paths and definitions with which build-kokkos compiled ani/kk.
mapfile -t flags < <(python3 -c '
import json, re, shlex, sys
command = next(e["command"] for e in json.load(sys.stdin) if e["file"].endswith("/pair_ani_kokkos.cpp"))
print(*(w for w in shlex.split(command.replace("-isystem ", "-I")) if re.match("-I|-D(?!LMP_KOKKOS_)", w)), sep="\n")
' <build-kokkos/compile_commands.json)
other=build-kokkos/other-builds
mkdir -p $other/desul/atomics

# Kokkos's headers hold every back end, and five generated ones choose among them.
# switch_on HEADER SED_SCRIPT
switch_on() {
  local flag
  for flag in "${flags[@]}"; do
    [[ ! -f ${flag#-I}/$1 ]] || sed -E "$2" "${flag#-I}/$1" >"$other/$1"
  done
}
switch_on KokkosCore_config.h 's@/\* #undef (KOKKOS_(ENABLE_CUDA|ARCH_HOPPER|ARCH_HOPPER90)) \*/@#define \1@'
switch_on desul/atomics/Config.hpp 's@/\* #undef (DESUL_ATOMICS_ENABLE_CUDA) \*/@#define \1@'
switch_on KokkosCore_Config_DeclareBackend.hpp '/OPENMP/{p;s/OPENMP/CUDA/}'
switch_on KokkosCore_Config_FwdBackend.hpp '/OPENMP/{p;s/OPENMP/CUDA/}'
switch_on KokkosCore_Config_SetupBackend.hpp '/^#define KOKKOS_SETUP/a #include <setup/Kokkos_Setup_Cuda.hpp>'

# compile SOURCE PRECISION LAYOUT COMPILER...
compile() {
  CCACHE_BASEDIR=$root ccache "${@:4}" -std=c++20 "${flags[@]}" "-DLMP_KOKKOS_$2" "-DLMP_KOKKOS_LAYOUT_$3" \
    -c "$1" -o $other/object.o
}

check "ani/kk compiles in single precision" compile kokkos/pair_ani_kokkos.cpp SINGLE_SINGLE DEFAULT c++ -fopenmp
nvcc=$(sed -n 's/^CMAKE_CUDA_COMPILER:[A-Z]*=//p' build-kokkos/CMakeCache.txt)
for source in kokkos/*.cpp; do
  if [[ -x $nvcc ]]; then
    check "$source compiles for CUDA, in mixed precision" compile "$source" SINGLE_DOUBLE DEFAULT "$nvcc" -x cu \
      -arch=compute_90 --extended-lambda --expt-relaxed-constexpr -Xcompiler -fopenmp -I$other \
      -Werror cross-execution-space-call
  else
    skip "$source for CUDA" "nvcc was not found"
  fi
done
