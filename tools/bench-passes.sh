#!/usr/bin/env bash
# Compares -O2 with -O0 on the BPEL and Little-JIL corpus, and times models that -O0 cannot finish. Fails if verdicts
# differ or a target is missed.
source "$(dirname "$0")/measure.sh"

corpus=../shared/corpus
require_corpus "$corpus" models
install_packages jq
limit=10

# explore FILE OPTION...: prints the states, the milliseconds, whether it has finished, and the verdicts.
explore() {
  timed 1 build/bin/lowerc check --format=json --engine=explicit --time-limit "$limit" "$@"
  jq -r --arg time "$milliseconds" '[.stats.states // 0, $time, .stats.complete // false,
    ([.results[]?.verdict[0:1]] | add // "-")] | join(" ")' "$scratch/output"
}

largest() {
  local file states milliseconds finished verdicts
  { sed "s|^|$corpus/bpel/|" "$corpus/bpel/valid.txt" && find "$corpus/little-jil" -name '*.ljx' | sort; } |
    while read -r file; do
      read -r states milliseconds finished verdicts < <(explore "$file" -O0)
      if [[ $finished == true ]]; then
        echo "$states $milliseconds $verdicts $file"
      fi
    done | sort -rn | sed -n 1,20p
}

echo "The 20 models with most states that -O0 finishes in $limit s"
while read -r whole time verdicts file; do
  read -r states milliseconds _ optimised < <(explore "$file" -O2)
  printf '%-44s %9d states %6.0f ms   -O2: %7d states %5.0f ms\n' "$(basename "$file")" "$whole" "$time" "$states" "$milliseconds"
  require "the same verdicts" "\"$verdicts\" == \"$optimised\""
  echo "$whole $states" >>"$scratch/rows"
done < <(largest)
ratio=$(awk '{ logs += log($1 / $2) } END { printf "%.1f", exp(logs / NR) }' "$scratch/rows")
echo "-O2 explores $ratio times fewer states, as a geometric mean."
require "ten times fewer states" "$ratio >= 10"

# decide NAME ARGUMENT...
decide() {
  timed 1 build/bin/lowerc check --format=json "${@:2}"
  printf '%-44s %6.0f ms %4d MB  %s\n' "$1" "$milliseconds" "$megabytes" \
    "$(jq -r '[.results[].verdict] | join(" ")' "$scratch/output")"
  require "10 s" "$milliseconds < 10000"
  require "a verdict for each property" "$(jq '[.results[] | select(.verdict == "unknown")] | length' "$scratch/output") == 0"
}

longest=$(cd "$corpus/bpel" && xargs -d '\n' ls -S <valid.txt | sed -n 1p)
decide "the process with 561 activities" "$corpus/bpel/$longest" --property deadlock-free
decide ParWith25Leaves.ljx "$corpus/little-jil/nested/ParWith25Leaves.ljx" --property deadlock-free
decide "the shop with 8 clients" examples/shop/{shop,client}.bpel --bound instances=8 --bound queue=8
for process in original corrected; do
  decide "the $process auction with 8 bidders" "examples/auction/$process.ljx" examples/auction/auction.props --bound depth=8
done
exit "$missed"
