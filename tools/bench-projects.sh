#!/usr/bin/env bash
# Times the check of vendors' projects. Usage: bench-projects.sh [CORPUS]
# CORPUS is a folder whose processes.tsv lists its processes below a heading. Fails if a target is missed.
source "$(dirname "$0")/measure.sh"

corpus=${1:-../shared/corpus/bpel-projects}
mapfile -t processes < <(tail -n +2 "$corpus/processes.tsv" | cut -f 1)

# together NAME PATH...
together() {
  timed 3 build/bin/lowerc check --each --threads 2 "${@:2}"
  echo "$1: $milliseconds ms, $megabytes MB"
  require "all checked within 30 s" "$status != 2 && $milliseconds < 30000"
}

together "the folder, by composites" "$corpus"
together "the ${#processes[@]} processes, one by one" "${processes[@]/#/$corpus/}"

for process in "${processes[@]}"; do
  echo "$(measure 3 build/bin/lowerc check "$corpus/$process") $process"
done | sort -rn >"$scratch/times"
awk '{ times[NR] = $1 } END { print "the median process: " times[int((NR + 1) / 2)] " ms" }' "$scratch/times"
while read -r milliseconds kilobytes _ process; do
  echo "$process: $milliseconds ms, $((kilobytes / 1024)) MB"
  require "under 3 s" "$milliseconds < 3000"
done < <(head -n 4 "$scratch/times")
kilobytes=$(sort -k 2 -rn "$scratch/times" | awk 'NR == 1 { print $2 }')
echo "the most memory: $((kilobytes / 1024)) MB"
require "under 500 MB" "$kilobytes < 500 * 1024"
exit "$missed"
