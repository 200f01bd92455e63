# shellcheck shell=bash
# Runs the commands in the README and the manual.

pytest_as_a_user unittest/docs
