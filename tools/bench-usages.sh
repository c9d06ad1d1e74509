#!/usr/bin/env bash
# Times the bpa engine on generated usages. Fails if a verdict is wrong or a target is missed.
source "$(dirname "$0")/measure.sh"

# generate BLOCKS: each block has one nu, one mu and 100 events. Blocks nest in fours, so that four names are live at once.
generate() {
  awk -v blocks="$1" '
    function uses(name, count, block,    text, i) {
      for (i = 0; i < count; i += 4) {
        text = text sprintf("read(%s) . (copy(%s, r%d) + log(r%d)) . write(%s) . ", name, name, (block + i) % 10, i % 10, name)
      }
      return text
    }
    BEGIN {
      print "guarded["
      for (block = 0; block < blocks; ++block) {
        name = "n" block
        printf "(nu %s. new(%s) . open(%s) . %s\n", name, name, name, uses(name, 48, block)
        printf "  (mu h. 0 + %sh . read(%s)) .\n", uses(name, 48, block), name
        if (block % 4 == 3) {
          for (inner = block; inner > block - 4; --inner) {
            printf "close(n%d)) . ", inner
          }
        }
      }
      print "0]"
    }'
}

cat >"$scratch/guarded.policy" <<'END'
# A file is used only while it is open, and is never copied into a resource that has been deleted.
name: guarded
states: closed opened gone bad
start: closed
final: bad
trans:
closed -- open(x) --> opened
opened -- close(x) --> closed
closed -- read(x) --> bad
closed -- write(x) --> bad
opened -- open(y) --> opened when x != y
opened -- close(y) --> gone when x != y
gone -- close(x) --> closed
gone -- copy(x, y) --> bad
END

# row ENGINE BLOCKS ROUNDS
row() {
  generate "$2" >"$scratch/large.usage"
  printf '%7d events' "$(($2 * 100))"
  cell "$1" "$3" --time-limit 10 "$scratch/large.usage" "$scratch/guarded.policy"
  echo
}

row explicit 100 1
row bpa 100 3
small=$milliseconds
row bpa 1000 3
require "a proof in 3 s and 500 MB" "\"$verdict\" == \"holds\" && $milliseconds < 3000 && $megabytes < 500"
require "ten times the size in at most 13 times the time" "$milliseconds <= 13 * $small"
exit "$missed"
