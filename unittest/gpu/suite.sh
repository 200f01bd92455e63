# shellcheck shell=bash
# nvcc compiles the engine and the card's kit. The tests themselves run here only if there is a card.

configure_once default
if ! grep -q '^CMAKE_CUDA_COMPILER:.*nvcc' build/CMakeCache.txt || grep -qi '^ML_ANI_CUDA:.*=off' build/CMakeCache.txt; then
  skip "compiling the CUDA engine" "nvcc was not found, or ML_ANI_CUDA is off"
else
  check "nvcc compiles the CUDA engine and its kit" build default unittest/gpu/all
  check "no single-precision kernel spills registers" build default no_spills
  if nvidia-smi --list-gpus 2>/dev/null | grep -q GPU; then
    ctest_folder build/unittest/gpu
  else
    skip "the CUDA engine on a card" "there is no GPU. unittest/gpu/run is for a machine with one"
  fi
fi
