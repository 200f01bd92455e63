# shellcheck shell=bash
# Runs the commands in the README and the manual.

build default lmp
tools=$(python_environment docs pytest ase matplotlib safetensors huggingface_hub)
PATH=$tools:$PATH junit_tests pytest -q -p no:cacheprovider --junitxml "$junit" unittest/docs
