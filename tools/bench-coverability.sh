#!/usr/bin/env bash
# Runs lowerc, and mist if it is on the PATH, on the nets of the shared corpus that have a published verdict. The
# argument is the limit for each run in seconds. Fails if a verdict of lowerc is wrong or a target is missed.
source "$(dirname "$0")/measure.sh"

limit=${1:-5}
corpus=../shared/corpus/coverability
require_corpus "$corpus" nets
has_mist=1
if ! command -v mist >/dev/null; then
  echo "mist is not on the PATH, so lowerc runs alone."
  has_mist=0
fi

# Each prints its verdict in the corpus's words, its milliseconds and its kilobytes.
run_lowerc() {
  local verdict=unknown
  timed 3 build/bin/lowerc check --time-limit "$limit" --memory-limit 4000 "$1"
  case $status in
  0) verdict=safe ;;
  1) verdict=unsafe ;;
  esac
  echo "$verdict $milliseconds $kilobytes"
}

run_mist() {
  local verdict
  timed 1 timeout "$limit" mist --backward "$1"
  verdict=$(sed -n 's/^backward algorithm concludes //p' "$scratch/output")
  if ((status == 124)); then
    verdict=timeout milliseconds=$((limit * 1000))
  fi
  echo "${verdict:-refused} $milliseconds $kilobytes"
}

for table in "$corpus"/*/expected.tsv; do
  while IFS=$'\t' read -r file expected _; do
    if [[ $expected == safe || $expected == unsafe ]]; then
      net=${table%/*}/$file
      echo "${net#"$corpus"/} $expected $(run_lowerc "$net") $( ((has_mist)) && run_mist "$net")"
    fi
  done <"$table"
done | tee "$scratch/rows" | awk '{
  printf "%-76s %-7s %6.0f ms %4d MB", $1, $3, $4, $5 / 1024
  if (NF > 5) printf "   mist: %-7s %6.0f ms %4d MB", $6, $7, $8 / 1024
  print ""
  fflush()
}'

# summary NAME COLUMN: prints a line about the tool whose verdicts are in that column, and sets decided, wrong and
# megabytes.
summary() {
  local nets seconds slowest
  read -r nets decided wrong megabytes seconds slowest < <(awk -v at="$2" '
    $at == $2 { ++decided }
    $at ~ /safe$/ && $at != $2 { ++wrong }
    $(at + 1) > slowest { slowest = $(at + 1) }
    $(at + 2) > peak { peak = $(at + 2) }
    { total += $(at + 1) }
    END { printf "%d %d %d %d %.1f %.2f\n", NR, decided, wrong, peak / 1024, total / 1000, slowest / 1000 }' "$scratch/rows")
  echo "$1 decides $decided of $nets, and $wrong wrongly, in $seconds s; the most for one net is $slowest s and $megabytes MB."
}

echo
summary lowerc 3
require "94 nets, none wrong, in 4 GB" "$decided >= 94 && $wrong == 0 && $megabytes < 4096"
if ((has_mist)); then
  summary mist 6
  read -r nets timeouts ratio < <(awk '
    $6 != "refused" && $7 > 1000 { ++nets; timeouts += $6 == "timeout"; logs += log($7 / $4) }
    END { printf "%d %d %.0f\n", nets, timeouts, nets ? exp(logs / nets) : 0 }' "$scratch/rows")
  echo "On the $nets nets where mist needs more than 1 s, lowerc is $ratio times as fast, as a geometric mean."
  echo "That counts each of mist's $timeouts time-outs as $limit s, and leaves out the nets that it refuses."
  require "ten times the speed of mist" "$ratio >= 10"
fi
exit "$missed"
