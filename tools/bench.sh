#!/usr/bin/env bash
# Explores the filter lock with lowerc and, if it is on the PATH, with SPIN, taking turns. Usage: bench.sh [ROUNDS]
# Fails if a state count is wrong, or if lowerc on one thread is slower than SPIN's verifier.
source "$(dirname "$0")/common.sh"

rounds=${1:-3}
states=9497519
install_packages time
build build lowerc >/dev/null
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# measure NAME PATTERN COMMAND...: records seconds and kilobytes, and requires the pattern in the output.
measure() {
  local name=$1 pattern=$2
  shift 2
  /usr/bin/time --append --output="$scratch/$name" --format='%e %M' "$@" >"$scratch/output"
  if ! grep -q "$pattern" "$scratch/output"; then
    echo "$name did not report $states states" >&2
    exit 1
  fi
}

# The fastest round, as seconds and kilobytes.
best() {
  sort -n "$scratch/$1" | sed -n 1p
}

contenders=(lowerc-1-thread "lowerc-$(nproc)-threads")
if command -v spin >/dev/null; then
  cp examples/bench/filter.pml "$scratch"
  (cd "$scratch" && spin -a filter.pml && gcc -O2 -DSAFETY -DNOREDUCE -DNOFAIR -DNOBOUNDCHECK -o pan pan.c)
  contenders=(spin "${contenders[@]}")
else
  echo "spin is not on the PATH, so there is nothing to compare with."
fi

for ((round = 0; round < rounds; ++round)); do
  for name in "${contenders[@]}"; do
    if [[ "$name" == spin ]]; then
      measure spin "$states states, stored" "$scratch/pan" -w25 -m5000000
    else
      measure "$name" "Explored all $states states" \
        build/bin/lowerc check -O0 --threads "$(cut -d- -f2 <<<"$name")" examples/bench/filter.lir
    fi
  done
done

read -r baseline _ < <(best "${contenders[0]}")
echo "filter lock, $states states, best of $rounds; speed relative to ${contenders[0]}"
for name in "${contenders[@]}"; do
  best "$name" | awk -v name="$name" -v baseline="$baseline" \
    '{ printf "%-18s %6.2f s %6d MB %6.2fx\n", name, $1, $2 / 1024, baseline / $1 }'
done
best lowerc-1-thread | awk -v baseline="$baseline" '{ exit ($1 > baseline) }'
