#!/usr/bin/env bash
# Explores two models with one process, and with two ranks of mpirun on this machine, each on one thread.
# Fails if the reports differ, or if a rank does not hold about half the states.
source "$(dirname "$0")/common.sh"
install_mpi
source tools/measure.sh

mpirun=(env HWLOC_COMPONENTS=-gl mpirun -n 2 --oversubscribe --mca pml ob1 --mca btl "self,vader" --mca oob_tcp_if_include lo)
((EUID != 0)) || mpirun+=(--allow-run-as-root)

row() {
  printf '  %-12s %9d states %6.0f ms %5d MB\n' "$1" "$2" "$3" "$(($4 / 1024))"
}

for model in filter philosophers; do
  check=(build/bin/lowerc check -O0 --threads 1 "examples/bench/$model.lir")
  echo "$model"
  timed 3 "${check[@]}"
  mv "$scratch/output" "$scratch/alone"
  states=$(sed -n 's/^Explored all \([0-9]*\) states\.$/\1/p' "$scratch/alone")
  row "one process" "$states" "$milliseconds" "$kilobytes"

  # shellcheck disable=SC2016 # Each rank's own shell knows its number.
  timed 3 "${mpirun[@]}" \
    sh -c 'exec /usr/bin/time --output="$0$OMPI_COMM_WORLD_RANK" --format=%M "$@"' "$scratch/rank" "${check[@]}"
  read -ra shares < <(sed -n 's/^The ranks stored \([0-9]*\) + \([0-9]*\) states\.$/\1 \2/p' "$scratch/output")
  for rank in 0 1; do
    row "rank $rank" "${shares[rank]}" "$milliseconds" "$(<"$scratch/rank$rank")"
    require "45 to 55% of the states" "${shares[rank]} >= 0.45 * $states && ${shares[rank]} <= 0.55 * $states"
  done
  require "the same report" "$(grep -v '^The ranks stored' "$scratch/output" | diff - "$scratch/alone" | wc -l) == 0"
done
exit "$missed"
