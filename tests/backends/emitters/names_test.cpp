// Source names stay text in every translation, and two names never become one.
#include "ir/core/spelling.h"
#include "tests/differential/spin.h"
#include "tests/support/round_trip.h"

#include <llvm/ADT/StringExtras.h>

namespace lowerc::test {
namespace {

/// The words of the target languages, the emitters' own, what opens and closes comments and strings, and names that
/// are the same once they are cleaned.
std::vector<std::string> troublesomeNames() {
  std::vector<std::string> names = {"a b", "a\nb", "a\\", "*/ x /*", "-- x", "\"", "`", "", "\n#define a", "a\u2028b"};
  for (const llvm::StringRef word :
       llvm::split("a_b a-b a_b_2 注 u6CE8 é e طلب 𠮷 -1 minus1 blank end Environment Action idle alive Other true "
                   "do od never timeout unix __FILE__ _pid system null v_o_at p_q accept_all sig this State",
                   ' ')) {
    names.push_back(word.str());
  }
  names.emplace_back(200, 'x');
  names.emplace_back(201, 'x');
  return names;
}

/// Each name is a member, a location, a field, a rule and an event. The rules take turns, so that a model in which two
/// of anything had become one would never come to `finished`.
std::string modelOfTroublesomeNames() {
  std::string members = "first";
  std::string object = "location first";
  std::string rules;
  std::string last = "first";
  for (const std::string& each : troublesomeNames()) {
    const std::string name = ir::spellString(each, '`');
    members += ", " + name;
    object += " location " + name + " field " + name + ": bool";
    rules += "rule " + name + " { o: " + last + " -> " + name + " when not o." + name + " and o.seen != Kind::" + name +
             " do o." + name + " := true do o.seen := Kind::" + name + " emit " + name + " }\n";
    last = name;
  }
  return "lir 1 model `*/\\n-- property: x` note \"*/ \\\\\"\nenum Kind { " + members + " }\nobject o { " + object +
         " field seen: Kind }\n" + rules + "query finished = EF o at " + last + "\nquery unfinished = AG not o at " +
         last;
}

TEST_CASE("troublesome names keep their meaning in printed IR and in ISPL") {
  const Scratch scratch;
  const std::string model = scratch.write("*\"\\\n--\xE9.lir", modelOfTroublesomeNames());
  CHECK(Checked({"check", model}).failures() == "unfinished");
  CHECK(checkLir(runLowerc({"--emit=ir", model}).out).failures() == "unfinished");
  CHECK(requireRoundTrip({model, "-O0"}) == 2);
}

TEST_CASE("troublesome names keep their meaning for SPIN" * doctest::skip(!hasSpin())) {
  const Scratch scratch;
  const std::string model = scratch.write("a*/\"\\\n\xE9.lir", modelOfTroublesomeNames());
  const Spin spin(runLowerc({"--emit=promela", "-O0", model}).out, false);
  REQUIRE(spin.failure() == "");
  CHECK(spin.opinionOf("finished").verdict == "holds");
  CHECK(spin.opinionOf("unfinished").verdict == "violated");
}

std::string translated(const std::string& kind, const std::string& declarations) {
  const Scratch scratch;
  const Output output = runLowerc({"--emit=" + kind, "-O0", scratch.write("m.lir", "lir 1 model m " + declarations)});
  return output.out + output.err;
}

TEST_CASE("a variable that needs a prime in printed IR does not take another's name") {
  const Scratch scratch;
  const std::string usage = scratch.write("u.usage", "p[ copy(x, y) ]");
  const std::string policy = "name: p states: a b start: a final: b trans: a -- copy(usage, usage') --> b";
  const Output printed = runLowerc({"--emit=ir", usage, scratch.write("p.policy", policy)});
  CHECK(contains(printed.out, "on copy(`usage''`, `usage'`)"));
  CHECK(checkLir(printed.out).failures() == "p");
}

TEST_CASE("listings quote the names that would read as something else") {
  const std::string model = "object o { location `a, b` location `a\\nb` final location `a b` field `x and y`: bool }"
                            "rule `r)` { o: `a, b` -> `a\\nb` do o.`x and y` := true emit `p . q`, `0` }"
                            "rule s { o: `a\\nb` -> `a b` when o.`x and y` emit `final`, `f(x)`, `stop` }";
  const std::string bsts = translated("bsts", model);
  CHECK(contains(bsts, "S  = {`a, b`, `a\\nb`, a b}\n"));
  CHECK(contains(bsts, "(`r)`, `a, b`, {x and y}, -, -, -, i, `a\\nb`)\n"));
  CHECK(contains(bsts, ", o.`x and y`, "));
  CHECK(contains(translated("bpa", model), "+ `p . q` . `0` . <m>\n  + final . `f(x)` . `stop` . <m>\n"));
  CHECK(contains(translated("tfg", model), ": `final`, `f(x)`, stop  @"));
}

TEST_CASE("the comment over a property tells it from one with other white space") {
  const std::string model = "object o { field b: bool } rule r { do o.b := true } query `a b` = AG o.b "
                            "query `a\\nb` = AG not o.b";
  for (const char* kind : {"ispl", "promela", "alloy"}) {
    CHECK(linesAfter(translated(kind, model), " property: ") == std::vector<std::string>{"a b", "`a\\nb`"});
  }
}

TEST_CASE("parts and rules whose names are cleaned alike stay apart in OCL") {
  const std::string diagram = translated("ocl", R"(
    outline { message M { part `a-b` part a_b } constraint `no-1` constraint no_1 }
    class M in M { } object c { location l }
    object rules { field one: bool = true in `no-1` field two: bool = true in no_1 }
    rule r(n: integer) { c: l -> l when not rules.one or n > 1 when not rules.two or n < 9 do new m: M })");
  CHECK(contains(diagram, "  a_b : OclAny\n  a_b_2 : OclAny\n"));
  CHECK(contains(diagram, "inv no_1: self.n > 1\n  inv no_1_2: self.n < 9\n"));
}

} // namespace
} // namespace lowerc::test
