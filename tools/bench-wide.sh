#!/usr/bin/env bash
# Times checks and translations of processes whose request has 10 and 100 fields. Usage: bench-wide.sh [SHAPES]
# SHAPES is the script that writes them. Fails if a target is missed.
source "$(dirname "$0")/measure.sh"

shapes=${1:-../shared/bench/shapes.py}

# growth SHAPE STATUS ARGUMENT: lowerc must exit with that status.
growth() {
  local shape=$1 expected=$2 argument=$3 fields times=()
  for fields in 10 100; do
    "$shapes" "$shape" "$fields" "$scratch/process" >/dev/null
    timed 5 build/bin/lowerc "$argument" "$scratch/process/p.bpel"
    require "$shape $fields is decided, or exact" \
      "$status == $expected && $(grep -c '^unknown\|^bounded\|^-- approximate:' "$scratch/output" || true) == 0"
    times+=("$milliseconds")
  done
  echo "$shape $argument ${times[*]} $kilobytes" |
    awk '{ printf "%-16s %-12s %4.0f to %4.0f ms (%.1fx), %d MB\n", $1, $2, $3, $4, $4 / $3, $5 / 1024 }'
  require "under 2 s and 300 MB" "$milliseconds < 2000 && $kilobytes < 300 * 1024"
  require "at most 30 times the time" "${times[1]} <= 30 * ${times[0]}"
}

growth ifs 0 check
growth mapping 1 check
growth guarded-mapping 0 check
for shape in ifs mapping guarded-mapping; do
  growth "$shape" 0 --emit=ispl
done
exit "$missed"
