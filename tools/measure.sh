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

# require TARGET CONDITION
require() {
  if ! awk "BEGIN { exit !($2) }"; then
    echo "  missed: $1"
    missed=1
  fi
}
