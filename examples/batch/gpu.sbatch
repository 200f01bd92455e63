#!/bin/bash
# One large system on several GPUs a node. Ask for as many tasks a node as GPUs. Every rank sees all of its
# node's GPUs, which GPU-aware MPI needs, and takes its own by its number.
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=1
#SBATCH --gres-flags=enforce-binding
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
# shellcheck source=examples/batch/job.sh
source ./job.sh

# Unlike auto, cuda fails on a node whose GPU cannot be used.
run_lammps_on_gpus -var device "${DEVICE:-cuda}" "$@"
