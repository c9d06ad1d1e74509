#!/usr/bin/env bash
# Times the translation of BPEL to ISPL. Usage: bench-bpel.sh [CORPUS]
# CORPUS is a folder whose valid.txt lists processes. Fails if a target is missed.
source "$(dirname "$0")/measure.sh"

corpus=${1:-../shared/corpus/bpel}
lowerc=("$PWD/build/bin/lowerc" --emit=ispl)

# The median time and the count of those that succeeded.
summary() {
  awk '$3 == 0' "$scratch/times" | sort -n | awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)], NR }'
}

corpus_figures() {
  local file largest median count
  while read -r file; do
    measure 3 "${lowerc[@]}" "$corpus/$file"
  done <"$corpus/valid.txt" >"$scratch/times"
  read -r median count < <(summary)
  echo "$count processes translate, median $median ms"
  require "a median under 50 ms" "$median < 50"

  largest=$(cd "$corpus" && xargs -d '\n' ls -S <valid.txt | sed -n 1p)
  timed 5 "${lowerc[@]}" "$corpus/$largest"
  echo "the largest, $largest: $milliseconds ms, $megabytes MB"
  require "the largest under 0.5 s and 200 MB" "$status == 0 && $milliseconds < 500 && $kilobytes < 200 * 1024"
}

# Four activities: a test of the order, a copy that may fail, and an invoke that may.
unit() {
  cat <<EOF
<if name="Test$1"><condition>\$order.body/t:amount &gt; 5</condition><sequence>
  <assign name="Copy$1"><copy><from>\$order.body/t:note</from><to>\$note</to></copy></assign>
  <invoke name="Charge$1" partnerLink="bank" operation="charge" inputVariable="text" outputVariable="answer"/>
</sequence></if>
EOF
}

# units SHAPE COUNT: in a sequence, in a flow, in scopes side by side, or in scopes within one another.
units() {
  local shape=$1 count=$2 index
  local handlers='<faultHandlers><catch faultName="t:other"><empty/></catch></faultHandlers>'
  for ((index = 0; index < count; ++index)); do
    case "$shape" in
      scopes) echo "<scope>$handlers<compensationHandler><empty/></compensationHandler>$(unit "$index")</scope>" ;;
      nested) echo "<scope>$handlers<sequence>$(unit "$index")" ;;
      *) unit "$index" ;;
    esac
  done
  for ((index = 0; index < count; ++index)); do
    [[ "$shape" != nested ]] || echo "</sequence></scope>"
  done
}

# process SHAPE COUNT
process() {
  local holder=sequence
  [[ "$1" != flow ]] || holder=flow
  cat <<EOF
<process name="generated" targetNamespace="urn:generated" xmlns:t="urn:shop"
    xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:xsd="http://www.w3.org/2001/XMLSchema">
<import namespace="urn:shop" location="shop.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>
<partnerLinks>
  <partnerLink name="client" partnerLinkType="t:ClientLink" myRole="shop"/>
  <partnerLink name="bank" partnerLinkType="t:BankLink" partnerRole="bank"/>
</partnerLinks>
<variables>
  <variable name="order" messageType="t:Order"/><variable name="note" type="xsd:string"/>
  <variable name="text" messageType="t:Text"/><variable name="answer" messageType="t:Text"/>
</variables>
<sequence>
<receive partnerLink="client" operation="buy" variable="order" createInstance="yes"/>
<assign><copy><from>'ok'</from><to>\$text.text</to></copy></assign>
<$holder>
$(units "$1" "$2")
</$holder>
<reply partnerLink="client" operation="buy" variable="text"/>
</sequence>
</process>
EOF
}

# growth SHAPE COUNT: compares that many units with ten times as many. The two take turns for equally long, and their
# means count, since the fastest of many short runs would gain more from a quiet moment than a long run can.
growth() {
  local shape=$1 count=$2 size run milliseconds kilobytes status figures=()
  process "$shape" "$count" >"$scratch/small.bpel"
  process "$shape" "$((count * 10))" >"$scratch/large.bpel"
  rm -f "$scratch"/*.times
  for ((run = 1; run <= 88; ++run)); do
    size=small
    ((run % 11 != 0)) || size=large
    measure 1 "${lowerc[@]}" "$scratch/$size.bpel" >>"$scratch/$size.times"
  done
  for size in small large; do
    read -r milliseconds kilobytes status < <(
      awk '{ time += $1; memory += $2; status += $3 } END { print time / NR, int(memory / NR), status }' \
        "$scratch/$size.times"
    )
    require "the $size $shape translates" "$status == 0"
    figures+=("$milliseconds" "$kilobytes" "$("${lowerc[0]}" --emit=ir "$scratch/$size.bpel" | wc -c)")
  done
  echo "$shape $count ${figures[*]}" | awk '{
    printf "%-8s %3d to %4d units: %4.0f to %4.0f ms (%.1fx), %d to %d MB (%.1fx), IR %.1fx\n",
      $1, $2, $2 * 10, $3, $6, $6 / $3, $4 / 1024, $7 / 1024, $7 / $4, $8 / $5 }'
  require "at most 12 times the time and memory" \
    "${figures[3]} <= 12 * ${figures[0]} && ${figures[4]} <= 12 * ${figures[1]}"
}

if [[ -e "$corpus/valid.txt" ]]; then
  corpus_figures
else
  echo "$corpus has no valid.txt, so only generated processes are timed."
fi
cp tests/models/shop.wsdl "$scratch"
growth sequence 50
growth flow 50
growth scopes 50
growth nested 20
exit "$missed"
