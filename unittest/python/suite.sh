# shellcheck shell=bash disable=SC2154
# The ml-ani package. files/ holds what TorchANI wrote, so only test_export.py needs PyTorch: the torch suite runs it.

tools=$(python_environment tool pytest hatchling huggingface_hub numpy safetensors)
junit_tests "$tools/pytest" --quiet --junitxml "$junit" unittest/python --ignore unittest/python/test_export.py
