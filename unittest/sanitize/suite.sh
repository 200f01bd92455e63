# shellcheck shell=bash
# The library's tests under AddressSanitizer and UndefinedBehaviorSanitizer.

cmake_suite asan io
# Scalar code on the real model takes minutes here, and reaches nothing that the small models do not.
cmake_suite asan engine -E 'MatchesTorchAni/baseline'
