# shellcheck shell=bash
# The benchmarks must build and start. Their times are not judged.

configure_once default
build default benchmark_cpu
check "the stage benchmarks run" "$(build_folder default)/unittest/benchmark/benchmark_cpu" \
  --benchmark_filter='/dipeptide' --benchmark_min_time=0.001
