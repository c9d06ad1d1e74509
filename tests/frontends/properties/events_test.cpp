// One meaning of an event in formulas, patterns, expressions, automata and policies, on every front end.
#include "frontends/properties/policy.h"
#include "frontends/properties/props.h"
#include "tests/support/conversations.h"
#include "tests/support/processes.h"
#include "tests/support/steps.h"

#include <random>
#include <set>

namespace lowerc::test {
namespace {

using Texts = std::vector<std::string>;

/// A model, and the words from which events about it are drawn. Some of each are mistakes.
struct EventSource {
  Texts files;
  Texts names;
  /// By position.
  std::vector<Texts> arguments;
  Texts narrowings;
};

const char* const eventfulLir = R"(lir 1 model m
  enum Key { brass, iron, gold }
  class Guard { location resting final location watching field key: Key }
  class Token {}
  object north: Guard(key := Key::iron)
  object south: Guard
  object spare: Token
  object o { location a location b final location c field n: 0..3 field held: Token }
  agent north observes north
  agent clerk observes o.n, location o
  rule open(g: Guard) by g { g: resting -> watching emit opened(g, g.key), tick }
  rule mint by clerk { o: a -> b do new t: Token do o.held := t do o.n := 2 emit made(t, "fresh"), tick }
  rule keep { o: a -> b do o.held := spare emit made(spare, "old"), made(spare, "odd") if o.n = 1 }
  rule tally by clerk { o: b -> c emit counted(o.n, o.n = 2), used(o.held), rare if o.n = 3,
    chose(if o.n = 2 then Key::brass else Key::iron) })";

const char* const leaseSystem = R"(
  archetype Document { states shared, exclusive  shared -> exclusive: spawn Lease as doc }
  archetype Editor { states online, waiting  online -> waiting: join Lease as writer }
  protocol Lease {
    roles doc: Document, writer: Editor
    states offered, writes, over
    offered -> writes: Lock(doc, writer)
    writes -> over: Unlock(last doc, last writer)
  }
  agent memo: Document
  agent frozen: Document at exclusive
  agent ann: Editor)";

std::string wardSteps() {
  return step("sequential", "Main",
              step("sequential", "Early", leaf("Check", throws("E")) + handler("E", "continue")) +
                  step("choice", "Late", reference("Check") + leaf("Rest", throws("F"))));
}

std::string orderWsdl() {
  return wsdlReceiving({"Order", "Ping"}, recordElement("Order", "<element name='user' type='string'/>"
                                                                 "<element name='count' type='unsignedByte'/>"
                                                                 "<element name='gift' type='boolean'/>") +
                                              recordElement("Ping", ""));
}

std::string policyOn(const std::string& edges, const std::string& name = "policy") {
  return "name: " + name + "\nstates: s t bad\nstart: s\nfinal: bad\ntrans:\n" + edges + "\n";
}

Checked checkWith(Texts files, const std::string& name, const std::string& text, const Texts& options = {}) {
  const Scratch scratch;
  files.insert(files.begin(), "check");
  files.push_back(scratch.write(name, text));
  files.insert(files.end(), options.begin(), options.end());
  return Checked(files);
}

std::string randomEvent(const EventSource& source, std::mt19937& random) {
  const auto oneOf = [&](const Texts& words) { return words[random() % words.size()]; };
  std::string text = oneOf(source.names);
  const std::size_t count = random() % (source.arguments.size() + 1);
  for (std::size_t position = 0; position < count; ++position) {
    text += position == 0 ? "(" : ", ";
    text += random() % 3 == 0 ? "_" : "\"" + oneOf(source.arguments[position]) + "\"";
  }
  text += count > 0 ? ")" : "";
  return random() % 4 == 0 ? text + " " + oneOf(source.narrowings) : text;
}

/// `holds`, `violated` or `refused`, once all ways to say that the event never happens have given it.
std::string neverInEveryWay(const Texts& files, const std::string& event) {
  INFO(event);
  const std::string atom = event.find_first_of("( ") == std::string::npos ? event + "()" : event;
  const Texts ways = {"AG not " + atom,
                      "not EF " + atom,
                      "never " + event,
                      "show no executions satisfy .*; {" + event + "}; .*",
                      "automaton { start s offending bad s -> bad on " + event + " }",
                      "AG not named event named = " + event};
  const Checked policy = checkWith(files, "p.policy", policyOn("s -- " + event + " --> bad"), {"--property=policy"});
  INFO(policy.text());
  if (contains(policy.text(), "this edge is never taken")) {
    for (const std::string& way : ways) {
      const Checked refused = checkWith(files, "p.props", "property p: " + way);
      INFO(way, refused.text());
      CHECK(refused.status() == 2);
      CHECK(refused["diagnostics.0.code"] == policy["diagnostics.0.code"]);
    }
    CHECK(policy.verdict("policy") == "holds");
    return "refused";
  }
  std::string properties;
  Texts options;
  for (const std::string& way : ways) {
    const std::string name = "p" + std::to_string(options.size());
    properties += "property " + name + ": " + way + "\n";
    options.push_back("--property=" + name);
  }
  const Checked checked = checkWith(files, "p.props", properties, options);
  INFO(checked.text());
  CHECK(checked.verdicts() == Texts(ways.size(), policy.verdict("policy")));
  return policy.verdict("policy");
}

void compareWays(const EventSource& source) {
  std::mt19937 random(1);
  std::set<std::string> tried;
  std::set<std::string> seen;
  for (int round = 0; round < randomRounds(30); ++round) {
    if (const std::string event = randomEvent(source, random); tried.insert(event).second) {
      seen.insert(neverInEveryWay(source.files, event));
    }
  }
  seen.insert("holds");
  CHECK(seen == std::set<std::string>{"holds", "refused", "violated"});
}

TEST_CASE("every way to write an event agrees on BPEL") {
  compareWays({{projectPath("examples/loan-approval/loan.bpel")},
               {"started", "skipped", "reply", "answer", "answer", "fault"},
               {{"Assess", "Decide/Answer", "TakeRequest", "request", "check", "unavailable"}, {"unavailable"}},
               {"by loan", "by assessor", "with unavailable"}});
}

TEST_CASE("every way to write an event agrees on Little-JIL") {
  const Scratch scratch;
  compareWays({{scratch.write("m.ljx", module(wardSteps()))},
               {"started", "terminated", "terminated", "retracted"},
               {{"Check", "Early/Check", "Late/Check", "Early", "Main", "Chek"}, {"i"}},
               {"by agent", "with E", "with F"}});
}

TEST_CASE("every way to write an event agrees on session systems") {
  const Scratch scratch;
  compareWays({{scratch.write("m.sess", leaseSystem)},
               {"Unlock", "Lock", "spawn", "join"},
               {{"memo", "frozen", "ann"}, {"ann", "Lease"}, {"doc", "writer"}},
               {"by Environment", "by ann"}});
}

TEST_CASE("every way to write an event agrees on conversations") {
  const Scratch scratch;
  compareWays({{scratch.write("m.wsdl", orderWsdl())},
               {"Order", "Order", "Order", "Ping"},
               {{"root", ""}, {"7", "seven"}, {"true"}},
               {"by client", "by service"}});
}

TEST_CASE("every way to write an event agrees on usages") {
  const Scratch scratch;
  compareWays({{scratch.write("m.usage", "open(log) . nu n. new(n) . copy(n, log) . (mu h. tick . h) . write(db)")},
               {"open", "copy", "write", "tick"},
               {{"log", "db", "n"}, {"log", "db"}},
               {"by Environment"}});
}

TEST_CASE("every way to write an event agrees on ISPL") {
  compareWays({{projectPath("examples/crossing/crossing.ispl")},
               {"step", "step", "East"},
               {{"hold", "admit_east", "enter"}, {"enter", "ask"}, {"enter", "leave"}},
               {"by Environment", "by East"}});
}

TEST_CASE("every way to write an event agrees on the IR") {
  const Scratch scratch;
  compareWays({{scratch.write("m.lir", eventfulLir)},
               {"opened", "made", "counted", "used", "tick", "rare", "chose"},
               {{"north", "south", "spare", "none", "2", "3", "iron"}, {"iron", "gold", "old", "odd", "true"}},
               {"by north", "by clerk", "by Environment", "with iron", "with odd"}});
}

TEST_CASE("an event means what it says") {
  const Scratch scratch;
  const auto expect = [](const std::string& file, const std::string& outcome, const Texts& events) {
    for (const std::string& event : events) {
      CAPTURE(event);
      CHECK(neverInEveryWay({file}, event) == outcome);
    }
  };
  const std::string lir = scratch.write("m.lir", eventfulLir);
  expect(lir, "violated",
         {"opened(_) by north", R"(opened("south") by Environment)", "tick by clerk", "opened with iron",
          "counted(2, true)", R"(used("spare"))", R"(made(_, "old"))"});
  expect(lir, "holds",
         {R"(opened("south") by north)", "opened with gold", "counted(0, true)", "counted(3)", R"(used("none"))",
          "rare", R"(made(_, "odd"))", R"(made("spare", "fresh"))"});
  expect(lir, "refused",
         {"counted(4)", "counted(1.5)", R"(counted("two"))", R"(made(_, "new"))", "used by north", "tick(_)",
          R"(opened("spare"))", "started", "made with iron", R"(chose("gold"))"});
  const std::string session = scratch.write("m.sess", leaseSystem);
  expect(session, "violated", {"Unlock(_)", R"(Unlock("memo", "ann"))"});
  expect(session, "holds", {R"(Unlock("frozen"))"});
  expect(session, "refused", {R"(Unlock("ann"))", R"(spawn(_, "Lease"))", R"(started("online"))"});
  const std::string steps = scratch.write("m.ljx", module(wardSteps()));
  expect(steps, "violated", {R"(terminated("Late/Check") with E)", R"(terminated("Main") with F)"});
  expect(steps, "holds", {R"(terminated("Early") with E)", R"(retracted("Main") by agent)"});
  expect(steps, "refused", {R"(terminated("Early") with F)", R"(started("Main") by Environment)", "started with E"});
  const std::string loan = projectPath("examples/loan-approval/loan.bpel");
  expect(loan, "holds", {R"(skipped("TakeRequest") by loan)"});
  expect(loan, "refused", {R"(completed("loan"))", R"(invoke("check") by assessor)", R"(invoke("request"))"});
  expect(scratch.write("m.wsdl", orderWsdl()), "refused", {"Order(_, _, _, _)", "Ping by service"});
  expect(projectPath("examples/nets/lease.spec"), "refused", {"rule_1", "started"});
}

TEST_CASE("an activity that nothing leads to can be named") {
  CHECK(checkProcess(shopProcess("<empty/>", "<catch faultName='absent'><rethrow name='Again'/></catch>"),
                     "property p: never started(Again)")
            .verdict("p") == "holds");
}

TEST_CASE("a mistake in an event is located, and names the nearest match") {
  const Scratch scratch;
  const Texts usage = {scratch.write("m.usage", "open(log) . write(log) . read(db)")};
  const auto error = [](const Texts& files, const std::string& text) {
    const Checked checked = checkWith(files, "p.props", text);
    CHECK(checked.status() == 2);
    return checked["diagnostics.0.column"] + " " + checked["diagnostics.0.message"];
  };
  CHECK(error(usage, "property p: never write(lag)") == "25 argument 1 of 'write' is never 'lag'; did you mean 'log'?");
  CHECK(contains(error(usage, "property p: EF write(db)"), "the nearest is 'log'"));
  CHECK(error(usage, "property p: AG not write(log, _)") ==
        "31 'write' has 1 argument, and is given 2; did you mean 'write(log)'?");
  CHECK(contains(error(usage, "property p: AG not wriet"), "did you mean 'write'?"));
  CHECK(contains(error(usage, "event e(x) = open(x) or read(x) property p: never e(lag)"), "did you mean 'log'?"));
  CHECK(contains(error(usage, "event e(x) = open property p: never e(log)"), "has the parameter 'x'"));
  CHECK(contains(error(usage, "property p(x): automaton { start s offending t s -> t on write(x) when open(x) }"),
                 "cannot have a parameter"));
  const Texts loan = {projectPath("examples/loan-approval/loan.bpel")};
  CHECK(contains(error(loan, "property p: never answer(check) by approver"), "'assessor'"));
  CHECK(contains(error(loan, "property p(o) where o = 'chek': never invoke(o)"), "did you mean 'check'?"));
  CHECK(contains(checkWith(loan, "p.policy", policyOn(R"(s -- invoke(o) --> bad when o = "chek")")).text(),
                 "did you mean 'check'?"));
  const Texts orders = {scratch.write("m.wsdl", orderWsdl())};
  CHECK(contains(error(orders, "property p(user): never Order(usr) after Order(user)"), "did you mean 'user'?"));
  CHECK(contains(error(orders, "property p: never Order(user) after Order(user)"), "write p(user)"));
  CHECK(contains(error(orders, "property p: never Order($Order.user)"), "data cannot be an argument"));
  CHECK(checkWith(orders, "p.props", "property p: never Order(root)").verdict("p") == "violated");
}

TEST_CASE("a named event stands wherever an event does") {
  const Scratch scratch;
  const Texts usage = {scratch.write("m.usage", "open(log) . copy(log, db) . nu n. new(n) . move(n, n) . read(db)")};
  CHECK(checkWith(usage, "p.props", R"(
    predicate touched = touch(db)
    event touch(x) = open(x) or read(x)
    event self_copy(x) = copy(x, x)
    event self_move(x) = move(x, x)
    property a: AF (touched and touch(log) and touch)
    property b: never touch(db)
    property c: never self_copy(_)
    property d: AG not self_copy
    property e: never self_move
    property f: AG not self_move(_))")
            .failures() == "b e f");

  ir::Model model = parseLir(eventfulLir);
  props::NamedEvents named;
  props::PropertyFile(ir::decodeSource("p.props", "event any(t) = made(t) or used(t)")).addTo(model, named);
  ir::Warnings warnings;
  props::Policies(false).add(ir::decodeSource("p.policy", policyOn("s -- any(x) --> bad")), model, warnings, named);
  CHECK(warnings.all().empty());
  REQUIRE(model.monitors.back().edges.size() == 2);
  CHECK(model.monitors.back().edges.back().event == "used");
}

TEST_CASE("a contract may forbid what a service never mentions") {
  ir::Model model = parseLir(eventfulLir);
  props::NamedEvents named;
  const auto add = [&](const std::string& text) {
    props::PropertyFile(ir::decodeSource("p.props", text)).addTo(model, named, true);
  };
  add("property p: never used(secret)");
  CHECK(model.monitors.back().edges.empty());
  CHECK_THROWS_AS(add("property q: never usde"), ir::Error);
}

TEST_CASE("events may be called as the tests and operators of formulas are") {
  const Scratch scratch;
  CHECK(checkWith({scratch.write("m.usage", "present(card) . at(desk) . F(card)")}, "p.props",
                  "property a: AG not present(card) property b: AG not at(_) property c: AG not F(card) "
                  "property d: AG (at(desk) -> present(card)) and not present(card) and G (true)")
            .failures() == "a b c");
}

TEST_CASE("a parameter stays equal to the name of an object that is deleted") {
  const Scratch scratch;
  const Texts sale = {scratch.write("m.sess", R"(
    archetype C { states idle }
    protocol Sale { roles customer: C  states open, paid  open -> paid: Pay(last customer) }
    agent ann: C
    session first: Sale by ann (customer = ann))")};
  const Texts jobs = {scratch.write("m.lir", R"(lir 1 model m
    class Job { field u: bool }
    object j0: Job
    object j1: Job
    object main { location a location b location c final location z }
    rule drop { main: a -> b do delete j0 emit gone(j0) }
    rule use { main: b -> c emit used(j0) }
    rule keep { main: c -> z emit gone(j1) })")};
  for (const std::string engine : {"auto", "explicit", "symbolic", "smt"}) {
    CAPTURE(engine);
    const Texts options = {"--engine=" + engine, "--property=a", "--property=b"};
    CHECK(checkWith(sale, "p.props",
                    "property a(s) where s = first: never Pay(_, s) property b(s) where s != first: never Pay(_, s)",
                    options)
              .verdicts() == Texts{"violated", "holds"});
    CHECK(checkWith(sale, "p.policy",
                    policyOn(R"(s -- Pay(_, x) --> bad when x = "first")", "a") +
                        policyOn(R"(s -- Pay(_, x) --> bad when x != "first")", "b"),
                    options)
              .verdicts() == Texts{"violated", "holds"});
    CHECK(checkWith(jobs, "p.props", R"(
      property a(x): automaton { start s offending bad s -> t on gone(x) t -> bad on used when x = j0 }
      property b(x) where x != j0 and x != j1: never gone(x))",
                    options)
              .verdicts() == Texts{"violated", "holds"});
  }
  CHECK(neverInEveryWay(jobs, R"(used("none"))") == "violated");
  CHECK(neverInEveryWay(jobs, "used") == "violated");
  CHECK(neverInEveryWay(jobs, R"(used("j0"))") == "holds");
  CHECK(neverInEveryWay(jobs, R"(gone("none"))") == "holds");
}

TEST_CASE("what an activity does lies between its start and its end") {
  const Texts loan = {projectPath("examples/loan-approval/loan.bpel")};
  const Checked checked = checkWith(loan, "p.props", R"(
    property a: started(Assess) precedes invoke(check)
    property b: never invoke(check) between started(Assess) and completed(Assess)
    property c: started(TakeRequest) precedes await(TakeRequest)
    property d: never partner(customer) after completed(Answer))");
  CHECK(checked.failures() == "b");
  CHECK(!contains(checked.text(), "\"event\": \"started\""));
}

TEST_CASE("a value that a parameter is compared with means what it would in the event") {
  const std::string twice = shopProcess("<sequence name='One'>" + when("false()", "<empty name='X'/>") +
                                        "</sequence><sequence name='Late'><empty name='X'/></sequence>");
  CHECK(checkProcess(twice, "property p(a) where a = 'X': never started(a)")["diagnostics.0.code"] == "duplicate-name");
  CHECK(checkProcess(twice, "property p(a) where a = 'Late/X': never started(a)").verdict("p") == "violated");
  CHECK(checkProcess(twice, "property p(a) where a = 'if/X': never started(a)").verdict("p") == "holds");
  const Scratch scratch;
  const Texts usage = {scratch.write("m.usage", "nu n. new(n) . write(n) . read(db) . write(log)")};
  CHECK(neverInEveryWay(usage, R"(write("db"))") == "refused");
  CHECK(neverInEveryWay(usage, R"(new("db"))") == "refused");
  CHECK(neverInEveryWay(usage, R"(write("log"))") == "violated");
  CHECK(checkWith(usage, "p.props", "property p(x) where x = db: never write(x)").status() == 2);
  CHECK(checkWith(usage, "p.props", "property p(x) where x = db: read(x) precedes write(x)").verdict("p") == "holds");
  CHECK(contains(checkWith(usage, "p.policy", policyOn(R"(s -- write(x) --> bad when x = "db")")).text(),
                 "'x' is never 'db'"));
  const Texts lir = {scratch.write("m.lir", R"(lir 1 model m
    enum Key { brass, iron }
    class Guard { field key: Key }
    object north: Guard
    object south: Guard
    object o { location a final location b }
    rule r { o: a -> b emit who(north), key(Key::iron), level(-1) })")};
  for (const std::string rest : {"south: never who(x)", "brass: never key(x)", "7: never level(x)"}) {
    CHECK(contains(checkWith(lir, "p.props", "property p(x) where x = " + rest).text(), "'x' is never"));
  }
  for (const std::string rest : {"north: never who(x)", "iron: never key(x)", "-1: never level(x)"}) {
    CHECK(checkWith(lir, "p.props", "property p(x) where x = " + rest).verdict("p") == "violated");
  }
  CHECK(neverInEveryWay(lir, "level(-1)") == "violated");
  CHECK(checkWith(lir, "p.policy", policyOn("s -- level(x) --> bad when x != -1")).verdict("policy") == "holds");
}

TEST_CASE("each alternative of a named event is checked, and a use need fit only one") {
  const Scratch scratch;
  const Texts usage = {scratch.write("m.usage", "a(r) . b(s)")};
  CHECK(checkWith(usage, "p.props", "event e = a(r) or a(s) property p: never e").status() == 2);
  CHECK(checkWith(usage, "p.props", "event e(x) = a(x) or b(x) property p: never e(s)").verdict("p") == "violated");
}

TEST_CASE("the name of a process or a partner is meant in every instance") {
  const Texts loan = {projectPath("examples/loan-approval/loan.bpel")};
  Texts options = {"--bound", "instances=2"};
  for (const std::string name : {"a", "b", "c", "d", "e", "f", "g", "h"}) {
    options.push_back("--property=" + name);
  }
  CHECK(checkWith(loan, "p.props", R"(
    property a: never partner(assessor) after partner(assessor)
    property b: never invoke(check) by loan after invoke(check) by loan
    property c: never ended(loan) after ended(loan)
    property d: never answer(check) by assessor after answer(check) by assessor
    property e(x) where x != 'assessor' and x != 'approver' and x != 'customer': never partner(x)
    property f: never ended(`loan#1`) after ended(`loan#1`)
    property g: never partner("loan#1.assessor") after partner("loan#1.assessor")
    property h: never invoke(check) by `loan#2` after invoke(check) by `loan#2`)",
                  options)
            .failures() == "a b c d");
}

TEST_CASE("mentions that overlap are told apart") {
  const Scratch scratch;
  CHECK(
      checkWith({scratch.write("m.usage", "nu n. new(n) . write(n) . write(log) . close . close(log)")}, "p.props", R"(
    property a: write(log) precedes write(_)
    property b: never write(_) after write(log)
    property c: show all executions satisfy {write(_)}; {write(log)}
    property d: close(log) precedes close
    property e: never close after close(log))")
          .failures() == "a d");
  CHECK(checkWith({scratch.write("m.lir", eventfulLir)}, "p.props", R"(
    property a: tick by clerk precedes tick
    property b: never tick by north after tick by north
    property c: show all executions satisfy {tick by clerk}?; {tick by north}; {tick by clerk}?)")
            .failures() == "a");
  CHECK(checkWith({scratch.write("m.wsdl", orderWsdl())}, "p.props", "property a: Order('root') precedes Order(_)")
            .verdict("a") == "violated");
}

} // namespace
} // namespace lowerc::test
