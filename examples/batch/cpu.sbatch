#!/bin/bash
# One system on CPU nodes. Make tasks times CPUs the cores of a node, with a task for each NUMA domain or more.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --cpus-per-task=8
#SBATCH --hint=nomultithread
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
# shellcheck source=examples/batch/job.sh
source ./job.sh

run_lammps -var device cpu "$@"
