#!/usr/bin/env bash
# Times the login example beside Alloy 6, whose jar ALLOY_JAR names, and the lowering of a large WSDL. Fails if a
# verdict is wrong or a target is missed.
source "$(dirname "$0")/measure.sh"

login=(examples/login/login.{wsdl,wscl,clix,props} --bound history=12)
large=../shared/corpus/conversations/wsdl/gowsdl/ec2.wsdl

# row LABEL ROUNDS COMMAND...: sets milliseconds, megabytes and status, and prints them.
row() {
  timed "${@:2}"
  printf '%-24s %8.0f ms %5d MB\n' "$1" "$milliseconds" "$megabytes"
}

row "login, lowerc" 5 build/bin/lowerc check "${login[@]}"
require "every property of the login example holds, in under 1 s" "$status == 0 && $milliseconds < 1000"
ours=$milliseconds

if [[ -n "${ALLOY_JAR:-}" ]]; then
  build/bin/lowerc --emit=alloy "${login[@]}" -o "$scratch/login.als"
  # Alloy fails if a command does not find what it expects.
  row "login, Alloy" 3 java -jar "$ALLOY_JAR" exec --force --type none --output "$scratch/solutions" "$scratch/login.als"
  require "the same answers from Alloy" "$status == 0"
  awk "BEGIN { printf \"lowerc is %.0f times as fast\n\", $milliseconds / $ours }"
  require "at least 5 times the speed of Alloy" "$milliseconds >= 5 * $ours"
else
  echo "login, Alloy: skipped, since ALLOY_JAR is not set"
fi

if [[ -f "$large" ]]; then
  row "ec2.wsdl to IR" 5 build/bin/lowerc --emit=ir "$large"
  require "ec2.wsdl lowers in 0.5 s and 200 MB" "$status == 0 && $milliseconds < 500 && $megabytes < 200"
else
  echo "ec2.wsdl: skipped, since there is no $large"
fi
exit "$missed"
