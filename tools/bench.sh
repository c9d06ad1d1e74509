#!/usr/bin/env bash
# Explores two models with lowerc and, if it is on the PATH, with SPIN, taking turns. Usage: bench.sh [ROUNDS [MODEL...]]
# Fails if a state count is wrong or a target is missed.
source "$(dirname "$0")/measure.sh"

rounds=${1:-3}
models=("${@:2}")
((${#models[@]} > 0)) || models=(filter philosophers)
declare -A states=([filter]=9497519 [philosophers]=4165553)
# For each model, the faster of SPIN's two searches.
declare -A spin_search=([filter]=-UBFS [philosophers]=-DBFS)
declare -A spin_options=([filter]="-w25 -m5000000" [philosophers]=-w24)
declare -A speed_targets=([1]=2.5 [2]=4)

# turn NAME PATTERN COMMAND...: records one run, and requires the pattern in its output.
turn() {
  measure 1 "${@:3}" >>"$scratch/$1"
  if ! grep -q "$2" "$scratch/output"; then
    echo "$1 did not report '$2'" >&2
    exit 1
  fi
}

# best NAME: sets milliseconds and kilobytes to those of the fastest round, and prints them.
best() {
  read -r milliseconds kilobytes _ < <(sort -n "$scratch/$1")
  printf '  %-24s %6.0f ms %5d MB' "$1" "$milliseconds" "$((kilobytes / 1024))"
}

compare() {
  local model=$1 round threads options spin_milliseconds spin_kilobytes
  if [[ -n "$spin" ]]; then
    cp "examples/bench/$model.pml" "$scratch"
    (cd "$scratch" && "$spin" -a "$model.pml" &&
      gcc -O2 -DSAFETY -DNOREDUCE -DNOFAIR -DNOBOUNDCHECK "${spin_search[$model]}" -o pan pan.c)
    read -ra options <<<"${spin_options[$model]}"
  fi
  for ((round = 0; round < rounds; ++round)); do
    [[ -z "$spin" ]] || turn "$model-spin" "${states[$model]} states, stored" "$scratch/pan" "${options[@]}"
    for threads in 1 2; do
      turn "$model-threads-$threads" "Explored all ${states[$model]} states" \
        build/bin/lowerc check -O0 --threads "$threads" "examples/bench/$model.lir"
    done
  done

  echo "$model, ${states[$model]} states, best of $rounds"
  if [[ -n "$spin" ]]; then
    best "$model-spin" && echo
    spin_milliseconds=$milliseconds spin_kilobytes=$kilobytes
  fi
  for threads in 1 2; do
    best "$model-threads-$threads"
    if [[ -z "$spin" ]]; then
      echo
      continue
    fi
    awk "BEGIN { printf \" %5.1f times the speed in %.2f of the memory\\n\", \
      $spin_milliseconds / $milliseconds, $kilobytes / $spin_kilobytes }"
    require "${speed_targets[$threads]} times SPIN's speed" "$spin_milliseconds / $milliseconds >= ${speed_targets[$threads]}"
    require "a third of SPIN's memory" "3 * $kilobytes <= $spin_kilobytes"
  done
}

spin=$(command -v spin) || echo "spin is not on the PATH, so there is nothing to compare with."
for model in "${models[@]}"; do
  compare "$model"
done
exit "$missed"
