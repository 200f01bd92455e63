# shellcheck shell=bash disable=SC2154
# Builds build-torch/lmp and tests it and the exporters. ML_ANI_TORCH may name another Python to use.

if [[ ${ML_ANI_TORCH:-} == OFF ]]; then
  skip torch "ML_ANI_TORCH is OFF"
  return
fi
python=${ML_ANI_TORCH:-}
[[ -f $python ]] || python=$(fetch_or_skip torch unittest/torch/get-python)
[[ -n $python ]] || return 0

ML_ANI_TORCH=$python build default lmp_torch custom_operators
export PYTHONPATH=$root/src/python OMP_NUM_THREADS=1 TORCHANI_NO_WARN_EXTENSIONS=1 WARP_CACHE_PATH=$cache/warp
export TORCHANI_DATA_DIR=$cache/torchani
for tests in unittest/torch unittest/python/test_export.py; do  # apart, since each has its own conftest.py
  junit_tests "$python" -m pytest -q --disable-warnings -p no:cacheprovider --junitxml "$junit" $tests
done
