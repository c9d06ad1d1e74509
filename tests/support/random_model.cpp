#include "tests/support/random_model.h"

#include "tests/support/expander.h"

namespace lowerc::test {
namespace {

Grammar withFormulas(Grammar grammar) {
  grammar["F"] = {"{ATOM}",  "not {ATOM}", "({F} and {F})", "({F} or {F})", "({F} -> {F})",
                  "not {M}", "{M}",        "{M}",           "{M}"};
  grammar["M"] = {"EF {ATOM}",   "AG {ATOM}",   "AX {F}",       "EX {F}",           "AF {F}",
                  "EF {F}",      "AG {F}",      "EG {F}",       "A({F} U {F})",     "E({F} U {F})",
                  "K(a, {F})",   "K(b, {F})",   "GK({G}, {F})", "DK({G}, {F})",     "GCK({G}, {F})",
                  "<{G}> X {F}", "<{G}> F {F}", "<{G}> G {F}",  "<{G}> ({F} U {F})"};
  grammar["G"] = {"ga", "gab", "gae"};
  grammar["QUERIES"] = {R"(group ga { a }
group gab { a, b }
group gae { a, Environment }
query deadlock = deadlock_free
query q# = AG ({ATOM} or {ATOM})
query q# = EF ({ATOM} and {ATOM})
query q# = AG ({ATOM} -> {M})
query q# = EF ({ATOM} and {M})
query q# = {M}
query q# = {M}
query q# = {F}
)"};
  return grammar;
}

} // namespace

std::string randomFiniteModel(unsigned seed) {
  const Grammar grammar = withFormulas({
      {"HALTS", {"", "", "", " halts"}},
      {"ANY", {"", "", " = any"}},
      {"INITIALLY", {"", "", "initially s.n != 1 or s.flag\n"}},
      {"L", {"l0", "l1", "l2"}},
      {"COLOUR", {"Colour::red", "Colour::green", "Colour::blue", "s.colour", "s.shade"}},
      {"CMP", {"=", "!=", "<", "<=", ">", ">="}},
      {"SHARED",
       {"s.flag", "s.n {CMP} {SMALL}", "s.colour = {COLOUR}", "not {SHARED}", "({SHARED} or {SHARED})", "s.boss != b"}},
      {"SMALL", {"0", "1", "-1", "2", "s.n + 1", "s.n * s.n mod 3", "(if s.flag then 1 else -s.n)"}},
      {"INT", {"{SMALL}", "a.x", "b.x", "s.boss.x", "a.x - {SMALL}", "count(w: W | w.x > 0)"}},
      {"ATOM",
       {"(a at {L})", "(b at {L})", "({SHARED})", "({INT} {CMP} {INT})", "exists(w: W | w at {L} and w != s.boss)",
        "(s.flag = (a.x = 0))"}},
      {"EFFECT",
       {"", "do s.flag := {ATOM}", "do s.n := {INT}", "do s.colour := {COLOUR} do s.shade := s.colour",
        "do w.x := {INT}", "do w.x := v do s.flag := not s.flag", "do s.boss := w",
        "do s.boss.x := v do s.boss := null", "do forall o: W where o != w { o.x := {SMALL} }",
        "do s.n := v - 1 do s.colour := if {ATOM} then {COLOUR} else {COLOUR}"}},
      {"CHOICE",
       {"", "", "", "", "", "", "", "", "do choose { when {SHARED} { b.x := 0 } when {SHARED} { b.x := 1 } }"}},
      {"CHOOSER", {"", "", "", "", "", "", "", "", "", "", "", " by b"}},
      {"GUARD", {"", "when {SHARED}", "when w.x {CMP} v", "when w = a", "when w = b and {SHARED}"}},
      {"BY", {" by w", " by w", ""}},
      {"EVENT", {"", "emit tick(w)", "emit tock(v, w)", "emit tick(s.boss), tock(s.n)"}},
      {"RULE", {"rule r#(w: W, v: 0..1{CHOOSER}){BY} { w: {L} -> {L} {GUARD} {EFFECT} {CHOICE} {EVENT} }\n"}},
      {"S", {"m0", "m1", "m2"}},
      {"TRIGGER", {"on tick(z)", "on tick", "on tock(1)", "on tock(_, z) when {ATOM}", "when {ATOM}", "on tick(a)"}},
      {"KIND", {"never", "never", "accept", "reach"}},
      {"WHILE", {"", "", "while {ATOM}"}},
  });
  return Expander(grammar, seed).expand(R"(lir 1
model random{HALTS}
enum Colour { red, green, blue }
class W { location l0 final location l1 location l2 field x: 0..2 }
object a: W
object b: W(x := 1)
object s { field flag: bool{ANY} field n: -1..1{ANY} field colour: Colour field shade: Colour field boss: ref W }
{INITIALLY}agent a observes a, s
agent b observes b, s
rule start(w: W) by w { w: l0 -> {L} }
{RULE}{RULE}{RULE}{RULE}{RULE}
monitor watch(z: W) { states m0, m1, m2 {KIND} m2 {WHILE} m0 -> m1 {TRIGGER} m1 -> m2 {TRIGGER} {S} -> {S} {TRIGGER} }
monitor latch { states m0, m1 {KIND} m1 m0 -> m1 on tock(1) m0 -> m1 when {ATOM} and {ATOM} }
query watch = monitor watch
query latch = monitor latch
{QUERIES})");
}

std::string randomQueriesOverRuns(unsigned seed) {
  const Grammar grammar = {
      {"ATOM",
       {"(a at l1)", "(b at l0)", "s.flag", "(s.n > 0)", "(a.x = b.x)", "(s.colour = Colour::red)", "(b at l2)"}},
      {"STATE", {"{ATOM}", "not {ATOM}", "A[{RUN}]", "E[{RUN}]", "K(a, {STATE})", "EF {ATOM}"}},
      {"RUN",
       {"F {ATOM}", "G {ATOM}", "G {LTL}", "X {STATE}", "({STATE} U {LTL})", "({LTL} or F {STATE})", "not {RUN}"}},
      {"LTL", {"{ATOM}", "F {ATOM}", "G {LTL}", "X {ATOM}", "({ATOM} U {ATOM})", "({ATOM} -> {LTL})", "not {LTL}"}},
      {"CTL",
       {"AF {ATOM}", "EG {ATOM}", "AG ({ATOM} -> AF {ATOM})", "A({ATOM} U {ATOM})", "EX K(b, {ATOM})", "AG {ATOM}"}},
      {"FAIR", {"{ATOM}", "not {ATOM}", "{ATOM}, not {ATOM}"}}};
  return Expander(grammar, seed).expand(R"(
query run# = A[{LTL}]
query run# = A[G {LTL}]
query run# = E[{RUN}]
query run# = A[{RUN}]
query run# = fair({CTL} | {FAIR})
query run# = fair(A[F {LTL}] | {FAIR})
)");
}

std::string randomDataModel(unsigned seed, bool beyondExact) {
  const bool strings = seed % 3 == 0 && !beyondExact;
  Grammar grammar = withFormulas({
      {"SORT", {strings ? "string" : "integer"}},
      {"CONSTANT", strings ? std::vector<std::string>{"\"\"", "\"yes\""} : std::vector<std::string>{"0", "3"}},
      {"CMP",
       strings ? std::vector<std::string>{"=", "!="} : std::vector<std::string>{"=", "!=", "<", "<=", ">", ">="}},
      {"L", {"l0", "l1", "l2", "l3"}},
      {"DATA", {"d.x", "d.y"}},
      {"ATOM", {"(d at {L})", "({DATA} {CMP} {CONSTANT})", "(d.x = d.y)", "(d.i {CMP} 1)"}},
      {"GUARD",
       {"", "when v {CMP} {CONSTANT}", "when v = {DATA}", "when v != {DATA}", "when {ATOM}", "when not {ATOM}"}},
      {"EFFECT",
       {"do {DATA} := v", "do d.x := v", "do d.x := d.y", "do d.y := d.x", "do {DATA} := {CONSTANT}",
        "do d.y := if {ATOM} then v else d.x", "do d.i := if d.i < 2 then d.i + 1 else 0",
        "when d.i < 2 do d.i := d.i + 1"}},
      {"MOVE", {"l0 -> l1", "l1 -> l2", "l2 -> l3", "l1 -> l3", "{L} -> {L}"}},
      {"BY", {"", " by b"}},
      {"RULE", {"rule r#(v: {SORT}){BY} { d: {MOVE} {GUARD} {EFFECT} }\n"}},
  });
  if (beyondExact) {
    grammar["GUARD"].insert(grammar["GUARD"].end(), {"when v < {DATA}", "when d.x + 1 = v", "when d.x > d.y"});
  }
  return Expander(grammar, seed).expand(R"(lir 1
model data
object d { location l0 location l1 location l2 final location l3 field x: {SORT} field y: {SORT} field i: integer }
agent a observes d.x
agent b observes d
rule first(v: {SORT}) { d: l0 -> l1 do {DATA} := v }
{RULE}{RULE}{RULE}{RULE}
{QUERIES})");
}

std::vector<ir::Value> randomDataSamples() {
  std::vector<ir::Value> samples;
  for (int number = -3; number <= 6; ++number) {
    samples.emplace_back(ir::Number(number));
  }
  for (const char* text : {"", "yes", "s1", "s2", "s3"}) {
    samples.emplace_back(std::string(text));
  }
  return samples;
}

} // namespace lowerc::test
