#!/usr/bin/env bash
# Times the flavers engine on Little-JIL, beside the explicit engine. Fails if a verdict is wrong or a target is missed.
source "$(dirname "$0")/measure.sh"

auction=examples/auction
seconds=20

# check_property ENGINE ROUNDS PROPERTY ARGUMENT...
check_property() {
  cell "$1" "$2" --time-limit "$seconds" --property "${@:3}"
}

# row EXPECTED PROPERTY FILE...
row() {
  local expected=$1 property=$2 engine
  shift 2
  for engine in flavers auto explicit; do
    printf '%-22s %-40s' "$property" "$*"
    check_property "$engine" 5 "$property" "${@/#/$auction/}"
    echo
    require "the verdict $expected" "\"$verdict\" == \"$expected\""
    if [[ "$engine" == flavers ]]; then
      require "under 0.2 s" "$milliseconds < 200"
    fi
  done
}

leaf() {
  echo "<step-declaration kind='leaf' name='$1'/>"
}

wide_process() {
  local branch
  echo "<littlejil><module><step-declaration kind='sequential' name='Main'><step-declaration kind='parallel' name='All'>"
  for ((branch = 1; branch <= $1; ++branch)); do
    echo "<step-declaration kind='sequential' name='Branch$branch'>"
    leaf "Take$branch" && leaf "Check$branch" && leaf "Record$branch"
    echo "</step-declaration>"
  done
  echo "</step-declaration>$(leaf Report)</step-declaration></module></littlejil>"
}

echo "The auction with two bidders"
row violated no_late_bids original.ljx auction.props
row bounded no_late_bids corrected.ljx auction.props
row violated no_late_completion corrected.ljx auction.props
row violated no_concurrent_updates corrected.ljx auction.props
row violated no_race_on_best corrected.ljx auction.props
row bounded no_race_on_best corrected.ljx auction.props lock.props

echo "A parallel step with 25 branches of three steps"
wide_process 25 >"$scratch/wide.ljx"
cat >"$scratch/wide.props" <<'EOF'
property within: completed(Take7) precedes started(Record7)
property across: completed(Record7) precedes started(Report)
property ending: completed(Report) responds to started(Take7)
EOF
for property in within across ending; do
  printf '%-8s' "$property"
  check_property flavers 5 "$property" "$scratch/wide.ljx" "$scratch/wide.props"
  require "a proof in 1 s and 100 MB" "\"$verdict\" == \"holds\" && $milliseconds < 1000 && $megabytes < 100"
  check_property explicit 1 "$property" "$scratch/wide.ljx" "$scratch/wide.props"
  echo
done

for process in original corrected; do
  echo "no_late_bids in $process.ljx, with a limit of $seconds s"
  for bidders in 2 3 4 5 6 7 8; do
    printf '%d bidders' "$bidders"
    for engine in flavers explicit; do
      check_property "$engine" 1 no_late_bids "$auction/$process.ljx" "$auction/auction.props" --bound "depth=$bidders"
    done
    echo
  done
done
exit "$missed"
