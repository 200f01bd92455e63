# shellcheck shell=bash
# The examples with --short, examples/run itself, and the batch scripts.

pytest_as_a_user unittest/examples
