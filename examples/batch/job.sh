# shellcheck shell=bash
# What the batch scripts share: starting LAMMPS, stopping it before the time limit, and queueing the job again.

export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-${OMP_NUM_THREADS:-1}}
export OMP_PLACES=${OMP_PLACES:-cores} OMP_PROC_BIND=${OMP_PROC_BIND:-close}
ranks=${SLURM_NTASKS:-${RANKS:-1}}
task_prefix=()  # a command through which each task starts LAMMPS

# run_lammps LAMMPS_ARGUMENT...
run_lammps() {
  local launcher=(srun --cpu-bind=cores --cpus-per-task="$OMP_NUM_THREADS" --kill-on-bad-exit) status
  [[ ${SLURM_JOB_ID:-} ]] || launcher=(mpirun -np "$ranks" --map-by "slot:PE=$OMP_NUM_THREADS")

  # Slurm signals this shell alone, which hears it only while it is in `wait`. A signal also ends that wait.
  rm -f stop unfinished
  trap 'touch stop' USR1
  "${launcher[@]}" "${task_prefix[@]}" "${LMP:-lmp-ani}" -in "${INPUT:-in.batch}" \
    -log "log.$(date +%Y%m%d-%H%M%S)" "$@" &
  while kill -0 $! 2>/dev/null; do wait $! || true; done
  wait $! || { status=$?; echo "LAMMPS failed, so the job is not queued again." >&2; return $status; }

  if [[ ! -f unfinished ]]; then
    echo "Finished."
  elif [[ ${SLURM_JOB_ID:-} ]]; then
    echo "Not finished: the job goes back into the queue."
    scontrol requeue "$SLURM_JOB_ID"
  else
    echo "Not finished: run this again to resume."
  fi
}

# run_lammps_on_gpus LAMMPS_ARGUMENT...: with KOKKOS=on, the whole step runs there and not only the pair style.
run_lammps_on_gpus() {
  local kokkos=()
  [[ ${KOKKOS:-off} != on ]] || kokkos=(-k on g "${SLURM_GPUS_ON_NODE:-${GPUS:-1}}" -sf kk)
  run_lammps "${kokkos[@]}" "$@"
}
