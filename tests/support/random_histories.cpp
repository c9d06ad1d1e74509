#include "tests/support/random_histories.h"

#include "tests/support/expander.h"

namespace lowerc::test {

std::string randomHistoryModel(unsigned seed) {
  const Grammar grammar = {
      {"L", {"l0", "l1", "l0", "l1", "l2"}},
      {"H", {"Ask", "Bid"}},
      {"S", {"s", "o.last", "\"a\"", "s"}},
      {"ABOUT",
       {"x.s = {S}", "true", "x.s != {S}", "x.n < n", "x.n = 1", "x.s = s and x.n >= n",
        "exists(y: {H} | y.s = x.s and y.n > x.n)"}},
      {"ATOM",
       {"exists(x: {H} | {ABOUT})", "not exists(x: {H} | {ABOUT})", "count(x: {H} | {ABOUT}) < 2",
        "forall(x: {H} | {ABOUT})", "s = o.last", "s != o.last", "n > o.sum", "n * 2 != 2", "length(s) = 1",
        "starts_with(s, \"a\")", "not contains(o.last, \"b\")", "o.flag"}},
      {"GUARD", {"true", "{ATOM}", "{ATOM}", "{ATOM} and {ATOM}", "{ATOM} or {ATOM}"}},
      {"EFFECT", {"", "do o.last := s", "do o.sum := n", "do o.sum := o.sum + n", "do o.flag := not o.flag"}},
      {"VALID", {"matches(s, \"a|b|ab\") and n >= 0 and n <= 1", "matches(s, \"[ab]\") and n >= 1 and n <= 2"}},
      {"RULE",
       {"rule r#(s: string, n: integer) { o: {L} -> {L} when {VALID} when {GUARD} do new m: {H}(s := s, n := n) "
        "{EFFECT} emit {EVENT}(s) }"}},
      {"EVENT", {"e", "f"}},
      {"STATE",
       {"o at {L}", "o.flag", "o.sum >= 2", "o.last = \"b\"", "count(x: {H} | true) > 1",
        "exists(x: {H} | x.s = o.last)", "exists(x: Ask | exists(y: Bid | x.s = y.s))",
        "not exists(x: {H} | x.n = 2)"}}};
  return Expander(grammar, seed).expand(R"(class Ask { field s: string field n: integer }
class Bid { field s: string field n: integer }
object o { location l0 location l1 final location l2 field last: string field sum: integer field flag: bool }
rule first(s: string, n: integer) { o: l0 -> l1 when {VALID} when {GUARD} do new m: Ask(s := s, n := n) {EFFECT} emit e(s) }
rule second(s: string, n: integer) { o: l1 -> {L} when {VALID} when {GUARD} do new m: Bid(s := s, n := n) {EFFECT} emit f(s) }
{RULE}
{RULE}
monitor watch(u: string) { states a, b, c never c a -> b on {EVENT}(u) b -> c on {EVENT}(u) }
monitor ends { states a, b accept a a -> b on {EVENT} b -> a on f }
query q# = AG not ({STATE} and {STATE})
query q# = AG not ({STATE} and {STATE} and {STATE})
query stuck = deadlock_free
query watch = monitor watch
query ends = monitor ends
)");
}

} // namespace lowerc::test
