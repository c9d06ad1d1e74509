// The examples of session systems, and what surrounds a verdict of the cover engine: bounds, proofs and pictures.
#include "ir/core/source.h"
#include "tests/support/program.h"

namespace lowerc::test {
namespace {

std::string sessionExample(const std::string& name) {
  return projectPath("examples/" + name + ".sess");
}

TEST_CASE("the store with one flag ships unpaid goods to one of two customers, and the repaired one never does") {
  const Checked shared({"check", sessionExample("webstore/shared-balance")});
  CHECK(shared.verdict("no_unpaid_shipment") == "violated");
  CHECK(shared.of("no_unpaid_shipment", "engine") == "cover");
  const std::string events = shared.events("no_unpaid_shipment");
  CHECK(contains(events, "arrive(Customer#2)"));
  CHECK_FALSE(contains(events, "Customer#3"));
  CHECK(contains(events.substr(events.rfind(')', events.size() - 2)), "Ship(shop"));
  CHECK(shared.of("no_unpaid_shipment", "configuration.0.name") == "shop");
  CHECK(Checked({"check", sessionExample("webstore/fixed")}).verdict("no_unpaid_shipment") == "holds");
}

TEST_CASE("only correlation tells the two consultancies apart") {
  const Scratch scratch;
  for (const std::string name : {"broken", "kept"}) {
    const std::string uncorrelated = R"(wall anyone {
      e: Engagement at advising first: Bank where e.client = first then f: Engagement at advising where f.client != first })";
    const Checked checked(
        {"check", scratch.write("m.sess", ir::readBytes(sessionExample("chinese-wall/" + name)) + uncorrelated)});
    CHECK(checked.failures() == (name == "broken" ? "no_rival_advice anyone" : "anyone"));
    CHECK(checked.of("no_rival_advice", "start.c") == (name == "broken" ? "Consultant#1" : ""));
  }
}

TEST_CASE("a session system keeps its verdicts through the printed IR, and enumeration never proves it") {
  const Scratch scratch;
  const std::string printed = runLowerc({"--emit=ir", sessionExample("chinese-wall/kept")}).out;
  CHECK(Checked({"check", scratch.write("m.lir", printed)}).status() == 0);
  CHECK(Checked({"check", sessionExample("chinese-wall/kept"), "--engine=explicit", "--bound", "instances=1"})
            .verdicts() == std::vector<std::string>{"bounded", "bounded"});
}

/// A token goes down a list, and has to pass `length` links to get to its end.
std::string relay(int length) {
  return R"(class Link { field next: ref Link field hops: 0..20 field isLit: bool }
    rule start { do new x: Link(isLit := true) }
    rule grow(x: Link) { when x.next = null do new y: Link do x.next := y }
    rule pass(x: Link) { when x.isLit and x.next != null do x.next.isLit := true do x.next.hops := x.hops + 1 }
    query near = AG not exists(x: Link | x.hops = )" +
         std::to_string(length) + ")";
}

TEST_CASE("a long path is neither a violation nor a proof") {
  // Links are made with nothing behind them, and a ring would need an old one to be the next of a new one.
  const std::string ring = R"(class Link { field next: ref Link field mark: bool }
    rule start { do new x: Link }
    rule grow(x: Link) { when x.next = null do new y: Link do x.next := y }
    rule skip(x: Link) { when x.next != null do x.next := x.next.next }
    query no_ring = AG not exists(x: Link | x.next = x))";
  const Checked checked = checkLir(ring, {"--bound", "path=3"});
  CHECK(checked.verdict("no_ring") == "bounded");
  CHECK(contains(checked.of("no_ring", "reason"), "more than 3 objects"));
  CHECK(checkLir(relay(12)).verdict("near") == "violated");
}

TEST_CASE("a guard on all objects gives a real run or none") {
  const std::string lock = R"(class P { location idle location busy }
    rule arrive { do new p: P }
    rule enter(p: P) { p: idle -> busy when forall(q: P | not q at busy) }
    query alone = AG not exists(p: P | exists(q: P | p != q and p at busy and q at busy))
    query idle = AG not exists(p: P | p at busy))";
  CHECK(checkLir(lock, {"--engine=cover", "--passes=embed-monitors"}).failures() == "idle");
  const std::string blocked = R"(class P { field other: ref P } object first: P object flag { field isSet: bool }
    rule arrive { do new p: P }
    rule set { when not exists(p: P | true) do flag.isSet := true }
    query q = AG not flag.isSet)";
  CHECK(checkLir(blocked, {"--engine=cover"}).verdict("q") != "violated");
}

TEST_CASE("monitors of events, goals and assumptions apply to objects that come and go") {
  CHECK(Checked({"check", projectPath("tests/papers/session-kill.lir")}).failures() == "wall");
  const std::string model = R"(class C { location a location b }
    rule make { do new c: C } rule go(c: C) { c: a -> b emit go(c) }
    monitor twice(c: C) { states s, t, u never u s -> t on go(c) t -> u on go(c) }
    monitor two { states s, t, u never u s -> t on go t -> u on go }
    query twice = monitor twice query two = monitor two
    query some = EF exists(c: C | c at b) query nobody = EF exists(c: C | c at a and c at b))";
  CHECK(checkLir(model, {"--engine=cover"}).failures() == "two nobody");
  const std::string once = " monitor once { states s, t, u exclude u s -> t on go t -> u on go }";
  CHECK(checkLir(model + once, {"--engine=cover"}).failures() == "nobody");
}

TEST_CASE("deadlocks among objects that come and go are left to enumeration") {
  const std::string model = R"(class C { location a final location b } object o { location s final location t }
    rule make { o: s -> t do new c: C } query d = deadlock_free )";
  CHECK(checkLir(model).verdict("d") == "violated");
  CHECK(checkLir(model + "rule go(c: C) { c: a -> b }").verdict("d") == "holds");
  CHECK(checkLir(model + "rule drop(c: C) { do delete c }").verdict("d") == "holds");
  CHECK(checkLir(model, {"--engine=cover"}).verdict("d") == "unknown");
}

TEST_CASE("a certificate proves its own model, and nothing once it is changed") {
  const Scratch scratch;
  const std::string path = scratch.path("proofs.json");
  REQUIRE(runLowerc({"check", sessionExample("chinese-wall/kept"), "--certificate", path}).status == 0);
  const auto certify = [&](const std::string& name, const std::string& proofs) {
    return Checked(
        {"certify", sessionExample("chinese-wall/" + name), "--certificate", scratch.write("given.json", proofs)});
  };
  const std::string proofs = ir::readBytes(path);
  CHECK(certify("kept", proofs).status() == 0);
  CHECK(contains(certify("broken", proofs).of("no_rival_advice", "reason"), "does not keep"));
  const auto withProof = [&](const std::string& basis) {
    return certify("kept", R"({"certificate": 1, "proofs": {"no_rivals_at_once": {"invariants": [], "basis": [)" +
                               basis + "]}}}")
        .of("no_rivals_at_once", "reason");
  };
  CHECK(contains(withProof(""), "does not exclude a violation"));
  CHECK(contains(withProof(R"("true")"), "fails at the start"));
  CHECK(contains(withProof("\"exists(x: Nothing | true)\""), "does not fit the model"));
  CHECK(contains(withProof("\"true) initially (false\""), "more than a condition"));
  CHECK(certify("kept", "{").codes() == "bad-certificate");
  CHECK(certify("kept", R"({"certificate": 2, "proofs": {}})").codes() == "format-version");
}

TEST_CASE("--emit=dot draws the start, each pattern and the configuration that offends") {
  const std::string drawing = runLowerc({"--emit=dot", sessionExample("chinese-wall/broken")}).out;
  for (const char* part : {"at the start", "no_rival_advice, step 2", "Consultant (c)", "is violated after",
                           "Engagement#2 at advising", "label=\"adviser\""}) {
    CHECK(contains(drawing, part));
  }
}

} // namespace
} // namespace lowerc::test
