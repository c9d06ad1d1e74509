#!/usr/bin/env bash
# Runs lowerc, and MCMAS if it is on the PATH, on the shared ISPL corpus and families. MCMAS runs at its defaults and
# with -d 1, and the faster counts. Fails if a result of lowerc is wrong or a target is missed.
source "$(dirname "$0")/measure.sh"

corpus=../shared/corpus/ispl
families=../shared/bench/ispl_families.py
require_corpus "$corpus" models
install_packages jq python3
has_mcmas=1
if ! command -v mcmas >/dev/null; then
  echo "MCMAS is not on the PATH, so lowerc runs alone."
  has_mcmas=0
fi

# run_lowerc ROUNDS FILE STATES VERDICTS: sets what timed does.
run_lowerc() {
  local found
  timed "$1" build/bin/lowerc check --format=json "$2"
  found=$(jq -r '[.stats.states, ([.results[].verdict | {holds: "T", violated: "F"}[.] // "?"] | add)] | join(" ")' "$scratch/output")
  require "the states and verdicts of $2" "\"$found\" == \"$3 $4\""
  require "1 GB for $2" "$kilobytes < 1024 * 1024"
}

# compare NAME FILE STATES VERDICTS [OPTION OF MCMAS...]
compare() {
  local name=$1 file=$2 peer=0 peak=0
  run_lowerc 3 "$file" "$3" "$4"
  shift 4
  if ((has_mcmas)); then
    read -r peer peak _ < <({ measure 1 mcmas "$@" "$file" && measure 1 mcmas -d 1 "$@" "$file"; } | sort -n)
    require "no slower than MCMAS on $name" "$milliseconds <= $peer || $peer < 1000 && $milliseconds < 1000"
  fi
  echo "$name $milliseconds $kilobytes $peer $peak" | tee -a "$scratch/rows" | awk '{
    printf "%-72s %7.0f ms %4d MB", $1, $2, $3 / 1024
    if ($4 > 0) printf "   MCMAS: %6.0f ms %4d MB %6.1fx", $4, $5 / 1024, $4 / $2
    print ""
  }'
}

# generate FAMILY N: sets file, states and verdicts.
generate() {
  file=$scratch/$1-$2.ispl
  python3 "$families" "$1" "$2" >"$file"
  read -r states verdicts < <(python3 "$families" "$1" "$2" --expect)
}

while IFS=$'\t' read -r name _ verdicts seconds states options; do
  read -ra options <<<"${options%-}"
  if awk "BEGIN { exit !($seconds > 0.5) }"; then
    compare "$name" "$corpus/$name" "$states" "$verdicts" "${options[@]}"
  fi
done < <(tail -n +2 "$corpus/expected.tsv")

for family in dining:56 muddy:44 server:20; do
  generate "${family%:*}" "${family#*:}"
  compare "$family" "$file" "$states" "$verdicts"
done

if ((has_mcmas)); then
  read -r models ratio < <(awk '$4 > 1000 || $1 ~ /:/ { ++count; logs += log($4 / $2) } END { printf "%d %.1f\n", count, exp(logs / count) }' "$scratch/rows")
  echo "On the families and the files where MCMAS needs more than 1 s, $models in all, lowerc is $ratio times as fast, as a geometric mean."
  echo "A run of MCMAS is stopped after 60 s, and then counts as that."
  require "ten times the speed of MCMAS" "$ratio >= 10"
fi

for family in dining:200 muddy:100 server:60; do
  generate "${family%:*}" "${family#*:}"
  run_lowerc 1 "$file" "$states" "$verdicts"
  printf '%-72s %7.0f ms %4d MB\n' "$family" "$milliseconds" "$megabytes"
  require "20 s for $family" "$milliseconds < 20000"
done
exit "$missed"
