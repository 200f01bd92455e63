# shellcheck shell=bash
# The examples with --short, examples/run itself, and the batch scripts.

build default lmp
tools=$(python_environment docs pytest ase matplotlib safetensors huggingface_hub)
PATH=$tools:$PATH junit_tests pytest -q -p no:cacheprovider --junitxml "$junit" unittest/examples
