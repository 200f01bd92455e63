#!/bin/bash
# One large system on several GPUs a node. Slurm gives each rank a GPU of its own, and cores near it.
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-task=1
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
run_lammps -var device "${DEVICE:-cuda}" "$@"
