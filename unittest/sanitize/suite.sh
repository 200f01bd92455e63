# shellcheck shell=bash
# The library's tests under AddressSanitizer and UndefinedBehaviorSanitizer.

cmake_suite asan io
cmake_suite asan engine
