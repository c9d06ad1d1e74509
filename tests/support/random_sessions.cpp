#include "tests/support/random_sessions.h"

#include "tests/support/expander.h"

namespace lowerc::test {

std::string randomSessionSystem(unsigned seed) {
  const Grammar grammar = {
      {"S", {"s0", "s1", "s0", "s1", "s2"}},
      {"N", {"n0", "n1", "n0", "n1", "n2"}},
      {"GUARD", {"", "", "", "", "", "when x", "when not x", "when k = none", "when k != none"}},
      {"DO", {"", "", "", "do x := not x", "do x := any", "do x := true", "do k := none"}},
      {"FOR_B",
       {"", "", "", "where b = self.k or self.k = none", "where b != self.k", "where not b.x",
        "where b.k != self or self.x"}},
      {"FOR_A", {"", "", "", "where a = self.k", "where a != self.k", "where a.x and not self.x"}},
      {"ASKED", {"", "at n1", "where b = self", "where a = self.k", "at n0 | n2 where b = none"}},
      {"MORE_A", {"", "{S} -> {S} {GUARD} {DO}", "{S} -> {S}: query P {DO}", "{S} -> {S}: {JOIN} P as a {FOR_B}"}},
      {"JOIN", {"join", "bjoin"}},
      {"LAST", {"", "", "", "last"}},
      {"BOTH",
       {"", "do a.k := b", "do b.k := a", "do a.k := b, b.k := a", "do a.x := b.x, b.x := a.x", "do b.x := true"}},
      {"IF", {"", "", "when a.x", "when not b.x", "when a.k = b", "when b.k != a", "when b = none or b.x"}},
      {"ACTION",
       {"{N} -> {N} {IF}: both(a, b) {BOTH}", "{N} -> {N} {IF}: own(a) do a.x := not a.x",
        "{N} -> n3 {IF}: part({LAST} a, last b) {BOTH}", "{N} -> {N}: other(b) do b.x := any"}},
      {"PLAYERS", {"B", "B", "B", "A | B"}},
      {"START",
       {"arrive A, B", "arrive A, B", "arrive A agent one: B", "arrive B agent one: A (x = true)",
        "agent two[2]: A agent one: B", "agent one: A agent other: B (k = one) session first: P by one at n1 (a = one)",
        "arrive B agent one: A session first: P by one (a = one)"}},
      {"SHAPE",
       {"u: A at {S} where u.x", "u: B at {S} where u.k != none", "u: B p: P at {N} where p.b = u and not u.x",
        "u: A p, q: P by u where p.b != q.b", "u: B v: A where u.k = v and v.k = u",
        "u, v: A where u.k = v.k and u.k != none", "u: B r: query P by u where u.x",
        "p: P at n2 where p.a.k = p.b and p.a.x", "u: B r, t: join P as b by u", "u: B where u.blocked and u.k.x"}},
      {"WALL",
       {"u: A where u.x then where not u.x and u.k != none",
        "u: B v: A where u.k = v then where u.k != v and u.k != none", "p: P at n1 then p: P at {N} where p.a.x",
        "u: B p: P where p.b = u then q: P at {N} where q.b = u and q != p",
        "u: A at s1 then v: A at {S} where v != u and v.x"}}};
  return Expander(grammar, seed).expand(R"(archetype A {
  states s0, s1, s2
  var x: bool
  ref k: {PLAYERS}
  s0 -> {S}: spawn P as a {FOR_B} {DO}
  {S} -> {S} {GUARD}: kill P {DO}
  {MORE_A}
  {MORE_A}
}
archetype B {
  states s0, s1, s2
  var x: bool
  ref k: A
  s0 -> {S}: join P as b {FOR_A} {DO}
  {S} -> {S} {GUARD}: bjoin P as b {FOR_A}
  {S} -> {S} {GUARD}: query P {ASKED} {DO}
}
protocol P {
  roles a: A, b: B
  states n0, n1, n2, n3
  n0 -> n1: both(a, b) {BOTH}
  n1 -> n2 {IF}: both(a, b) {BOTH}
  {ACTION}
  {ACTION}
}
{START}
pattern p# { {SHAPE} }
pattern p# { {SHAPE} }
wall w# { {WALL} }
)");
}

} // namespace lowerc::test
