// The conditions of property files, and the values that parameters range over.
#include "tests/support/program.h"

namespace lowerc::test {
namespace {

Checked checkFiles(const std::vector<std::pair<std::string, std::string>>& files, const std::string& option = "-O2") {
  const Scratch scratch;
  std::vector<std::string> arguments = {"check", option};
  for (const auto& [name, text] : files) {
    arguments.push_back(scratch.write(name, text));
  }
  return Checked(arguments);
}

const char* const linkedModel = R"(lir 1 model m
  enum Light { none, red }
  class Node { field next: Node field marked: bool = true }
  object head: Node
  object tail: Node
  object o { location a location b final location c field light: Light field n: 0..1 }
  rule link { o: a -> b do head.next := tail emit linked(head) }
  rule drop { o: b -> c do delete tail emit dropped(head.next) })";

Checked checkLinked(const std::string& properties) {
  return checkFiles({{"m.lir", linkedModel}, {"p.props", properties}});
}

TEST_CASE("a reference that is none is not present, and nothing is read through it") {
  for (const char* condition : {"present(head.next)", "head.next != none", "none != head.next", "not head.next = none",
                                "head.next = tail", "head.next = 'tail'", "head.next.marked", "head.next.marked = true",
                                "present(head.next.marked)", "head.next.marked != none"}) {
    CAPTURE(condition);
    CHECK(checkLinked("predicate c = " + std::string(condition) + " property p: AG ((c -> at(o.b)) and (at(o.b) -> c))")
              .verdict("p") == "holds");
  }
  CHECK(checkLinked(R"(
    property deleted: AG (at(o.c) -> not present(tail) and not tail.marked and head.next != tail)
    property both_none: head.next = tail.next and head.next != head
    property member: AG o.light = none)")
            .failures()
            .empty());
  CHECK(checkFiles({{"m.lir", replaceAll(linkedModel, "do delete tail", "")}, {"p.props", R"(
    property guard(x): automaton { start s offending t s -> t on linked(x) when x.next = none }
    property sees(x): automaton { start s offending t s -> t on linked(x) when present(x.next) })"}})
            .failures() == "sees");
}

TEST_CASE("a mistake in a condition is an error") {
  const auto error = [](const std::string& condition) {
    const Checked checked = checkLinked("property p: " + condition);
    CHECK(checked.status() == 2);
    return checked["diagnostics.0.message"];
  };
  CHECK(contains(error("head.next = tial"), "did you mean 'tail'?"));
  CHECK(contains(error("head.next = 'o'"), "unknown value 'o'"));
  CHECK(contains(error("head.next.markd"), "did you mean 'head.next.marked'?"));
  CHECK(contains(error("o.light = rad"), "did you mean 'red'?"));
  CHECK(contains(error("o.n = none"), "always there"));
  CHECK(contains(error("head.next < none"), "only = and !="));
  CHECK(contains(error("present(o)"), "unknown name 'o'"));
  CHECK(contains(error("at(o.a) --> at(o.b)"), "write '->'"));
  CHECK(checkLinked("--> a comment\nproperty p: true").status() == 0);
  CHECK(contains(error("at(o.d)"), "unknown location 'o.d'"));
  CHECK(contains(error("at(o.a, o.b)"), "takes one argument"));
}

TEST_CASE("'at' sees each agent and session, and only those of the archetype") {
  const std::string system = R"(
    archetype Cat { states asleep, out  asleep -> out: spawn Walk as pet }
    archetype Dog { states waiting, out  waiting -> out }
    protocol Walk { roles pet: Cat | Dog  states going }
    agent rex: Dog
    arrive Cat, Dog)";
  const auto verdict = [&](const std::string& formula) {
    return checkFiles({{"m.sess", system}, {"p.props", "property p: " + formula}}).verdict("p");
  };
  CHECK(verdict("AG not at(Walk)") == "violated");
  CHECK(verdict("AG not (at(rex.waiting) and at(Dog/out))") == "violated");
  CHECK(verdict("AG not at(rex.out)") == "violated");
  CHECK(verdict("AG not at(asleep)") == "violated");
  CHECK(verdict("AG (at(asleep) or at(Cat) -> arrive)") == "holds");
  CHECK(verdict("AG (at(rex.waiting) -> at(waiting) and at(Dog))") == "holds");
  CHECK(contains(verdict("AG not at(rex.asleep)"), "unknown-name"));
}

const char* const countingModel = "lir 1 model m object o { location a location b final location c } "
                                  "rule x { o: a -> b emit n(1), s(\"one\") } rule y { o: b -> c emit m(2), s(\"two\") "
                                  "} rule z { o: c -> a when o at a emit s(\"three\"), n(5) }";

TEST_CASE("parameters range over all values that meet 'where', and over no others") {
  for (const char* engine : {"--engine=explicit", "--engine=flavers"}) {
    CHECK(checkFiles({{"m.lir", countingModel}, {"p.props", R"(
      property a(v) where v = 1: eventually n(v)
      property b(v) where v = 5: eventually n(v)
      property c(v): eventually n(v)
      property d(t) where t = 'two': eventually s(t)
      property e(t) where t = 'three': eventually s(t)
      property f(v, w): automaton { start s offending t s -> t on n(v) when w > v  s -> s on n(w) })"}},
                     engine)
              .failures() == "b c e f");
  }
}

std::string policyWith(const std::string& edges) {
  return "name: p\nstates: s t bad\nstart: s\nfinal: bad\ntrans:\n" + edges + "\n";
}

const char* const resourceModel = "lir 1 model m class R {} object r1: R object o { location a location b final "
                                  "location c field any_one: R = any } "
                                  "rule u(x: R) { o: a -> b emit use(x) } rule v(x: R) { o: b -> c emit use(x) } ";

TEST_CASE("resources that no run mentions are instances, with or without an outline") {
  for (const std::string outline : {"", "outline { process P }"}) {
    const auto check = [&](const std::string& name, const std::string& text) {
      return checkFiles({{"m.lir", resourceModel + outline}, {name, text}}).verdict("p");
    };
    CHECK(check("p.policy", policyWith("s -- use(y) --> bad when x != y and z != y and x != z")) == "violated");
    CHECK(check("p.policy", policyWith("s -- use(y) --> bad when x = z and z = y")) == "violated");
    CHECK(check("p.policy", policyWith("s -- use(x) --> t t -- use(y) --> bad when x != y")) == "holds");
    CHECK(check("p.policy", policyWith(R"(s -- use(x) --> bad when x = "r2")")) == "holds");
    CHECK(check("p.props", "property p(x, y, z): automaton { start s offending bad t -> t on use(x) or use(z) "
                           "s -> t when false s -> bad on use(y) when x != y and z != y and x != z }") == "violated");
  }
}

TEST_CASE("a policy changes no other verdict") {
  const std::string queries = R"(
    query few = AG (count(r: R | true) = 1 and forall(r: R | r = r1) and (o.any_one = r1 or o.any_one = null))
    monitor three(x: R, y: R, z: R) { states s, bad never bad s -> bad on use(y) when x != y and z != y and x != z }
    query three = monitor three)";
  const std::string policy = policyWith(R"(s -- use(y) --> bad when x != y and z = "r2")");
  CHECK(checkFiles({{"m.lir", resourceModel + queries}}).failures().empty());
  CHECK(checkFiles({{"m.lir", resourceModel + queries}, {"p.policy", policy}}).failures() == "p");
}

TEST_CASE("a usage and its printed IR agree") {
  const Scratch scratch;
  const std::string policy = policyWith("s -- use(y) --> bad when x != y and z != y and x != z");
  for (const std::string usage : {"use(a)", "p[use(a)]", "p[0] . use(a)", "nu n. new(n) . p[use(n)]"}) {
    const std::string printed = runLowerc({"--emit=ir", scratch.write("m.usage", usage)}).out;
    const std::string expected = usage == "p[0] . use(a)" ? "holds" : "violated";
    CHECK(checkFiles({{"m.usage", usage}, {"p.policy", policy}}).verdict("p") == expected);
    CHECK(checkFiles({{"m.lir", printed}, {"p.policy", policy}}).verdict("p") == expected);
  }
}

TEST_CASE("an outline adds names, and changes the meaning of none") {
  const std::string rules = R"(rule x { o: a -> b emit e("first") } rule y { o: c -> c emit e("second") })";
  const std::string plain = "lir 1 model m object o { location a final location b location c } " + rules;
  const std::string outlined = R"(lir 1 model m outline { task second named "first" task other named "o.b" }
    object o { location a final location b location c in second location d in other } )" +
                               rules;
  for (const std::string& model : {plain, outlined}) {
    CHECK(checkFiles({{"m.lir", model}, {"p.props", "property a: never e(first) property b: AG not at(o.b)"}})
              .failures() == "a b");
  }
}

} // namespace
} // namespace lowerc::test
