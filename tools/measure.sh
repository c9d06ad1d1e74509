# shellcheck shell=bash disable=SC2034
# Shared by the benchmarks beside it. Sourcing it builds lowerc, and makes a scratch folder.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages time
build build lowerc >/dev/null
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
missed=0

# measure ROUNDS COMMAND...: prints the milliseconds of the fastest round, its kilobytes and its exit status.
# The output of the last round is left in $scratch/output.
measure() {
  local rounds=$1 round start status
  shift
  for ((round = 0; round < rounds; ++round)); do
    start=${EPOCHREALTIME/./}
    status=0
    /usr/bin/time --quiet --output="$scratch/memory" --format=%M timeout 60 "$@" >"$scratch/output" 2>/dev/null || status=$?
    echo "$((${EPOCHREALTIME/./} - start)) $(<"$scratch/memory") $status"
  done | sort -n | awk 'NR == 1 { printf "%.1f %d %d\n", $1 / 1000, $2, $3 }'
}

# timed ROUNDS COMMAND...: the same, but sets milliseconds, kilobytes, megabytes and status.
timed() {
  read -r milliseconds kilobytes status < <(measure "$@")
  megabytes=$((kilobytes / 1024))
}

# cell ENGINE ROUNDS ARGUMENT...: times a check by that engine, and sets verdict too. Prints them, and no end of line.
cell() {
  timed "$2" build/bin/lowerc check --engine "$1" --memory-limit 4000 "${@:3}"
  read -r verdict _ <"$scratch/output" || verdict=unknown
  printf '  %-8s %-8s %8.0f ms %5d MB' "$1" "$verdict" "$milliseconds" "$megabytes"
}

# require_corpus FOLDER WHAT
require_corpus() {
  if [[ ! -d $1 ]]; then
    echo "There are no $2 to measure: $1 is missing." >&2
    exit 2
  fi
}

# require TARGET CONDITION
require() {
  if ! awk "BEGIN { exit !($2) }"; then
    echo "  missed: $1"
    missed=1
  fi
}
