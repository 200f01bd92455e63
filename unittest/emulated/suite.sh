# shellcheck shell=bash
# The CUDA engine on the emulator. It leaves build-emulated/lmp.

if [[ $(uname -m) != x86_64 ]]; then
  skip "the emulated CUDA engine" "the emulator needs x86-64"
else
  cmake_suite default emulated
  # The sanitizers are several times slower, and the largest systems reach no code that the others do not.
  configure_once asan
  build asan test_shim test_emulated
  TEST_LABEL="asan: " ctest_folder build-asan/unittest/emulated \
    -E 'test_machines|MatchesTorchAni|Thousands|DoesNotSlow|BatchEquals.*(device|double)'
fi
