#!/bin/bash
# Many replicas of a small system, a rank each, that share one GPU.
#SBATCH --nodes=1
#SBATCH --ntasks=8
#SBATCH --gpus=1
#SBATCH --cpus-per-task=1
#SBATCH --gres-flags=enforce-binding
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
# shellcheck source=examples/batch/job.sh
source ./job.sh

# With NVIDIA's multi-process service the replicas' kernels run side by side. Without it they take turns.
if [[ ${DEVICE:-cuda} == cuda ]] && command -v nvidia-cuda-mps-control >/dev/null; then
  CUDA_MPS_PIPE_DIRECTORY=$(mktemp -d)
  export CUDA_MPS_PIPE_DIRECTORY CUDA_MPS_LOG_DIRECTORY=$CUDA_MPS_PIPE_DIRECTORY
  nvidia-cuda-mps-control -d
  trap 'nvidia-cuda-mps-control <<<quit' EXIT
  # MPS numbers its GPUs anew from 0, so the number that Slurm gives each task may not exist.
  task_prefix=(env -u CUDA_VISIBLE_DEVICES)
fi

run_lammps_on_gpus -partition "${ranks}x1" -pscreen none -var device "${DEVICE:-cuda}" "$@"
