#!/usr/bin/env bash
# Runs a sweep, and requeues itself at each time limit until the study is done. From the project's
# root:
#   sbatch [sbatch options] slurm/sweep.sh [mogat-sweep options]
#
#SBATCH --job-name=mogat-sweep
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --no-kill
#SBATCH --open-mode=append
#
# ---- Your cluster: edit this block only. sbatch's own options override it. ----
#SBATCH --ntasks=8
#SBATCH --mem-per-cpu=2G
#SBATCH --time=1:00:00
##SBATCH --account=ACCOUNT
##SBATCH --partition=PARTITION
#
# For GPUs, ask for one task a GPU in place of --ntasks above, and use a CUDA build (docs/gpu.md):
##SBATCH --nodes=2
##SBATCH --gpus-per-node=4
##SBATCH --ntasks-per-node=4
##SBATCH --cpus-per-task=4
#
# module load openmpi
PATH=$PWD/build/bin:$PWD/.conda/bin:$PATH
program=${MOGAT_SWEEP:-mogat-sweep}
most_restarts=100
# ---- End of the block ----

set -u
options=()
if ompi_info --version >/dev/null 2>&1; then
  # Slurm has already chosen the cores, and a rank has more threads than one.
  options+=(--bind-to none)
  if ompi_info | grep -q 'FT MPI support: yes'; then options+=(--with-ft ulfm); fi
fi

# A fault-tolerant mpirun can exit with 0 whatever happened, so rank 0 writes its verdict here.
MOGAT_STATUS_FILE=$(mktemp) || exit 1
export MOGAT_STATUS_FILE
trap 'rm -f "$MOGAT_STATUS_FILE"' EXIT

cancelled=false
mpirun "${options[@]}" "$(command -v "$program" || echo "$program")" "$@" &
launcher=$!
trap 'kill -USR1 $launcher 2>/dev/null' USR1
trap 'cancelled=true; kill -TERM $launcher 2>/dev/null' TERM
# A signal ends `wait` early.
while kill -0 $launcher 2>/dev/null; do wait $launcher; done

verdict=$(<"$MOGAT_STATUS_FILE")
case $verdict in
  [0-9]) exit "$verdict" ;;
  requeue) ;;
  *) echo "sweep.sh: $program ended before the study began" >&2 && exit 1 ;;
esac
if $cancelled; then exit 3; fi
if [ "${SLURM_RESTART_COUNT:-0}" -ge $most_restarts ]; then
  echo "sweep.sh: the study is not done after $most_restarts restarts; submit it again" >&2
else
  echo "sweep.sh: the study is not done, so job $SLURM_JOB_ID goes back in the queue" >&2
  scontrol requeue "$SLURM_JOB_ID"
fi
exit 3
