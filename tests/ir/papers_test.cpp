// One hand-written model for each source language, on the reference interpreter: the IR must fit them all.
#include "ir/semantics/replay.h"
#include "ir/text/lir.h"
#include "tests/support/oracle.h"
#include "tests/support/program.h"

namespace lowerc::test {

using namespace ir;

namespace {

/// Fires rules by name, and keeps the trace.
class Script {
public:
  explicit Script(const std::string& name)
      : model_(parseLir(readBytes(projectPath("tests/papers/" + name)))),
        state_(Interpreter(model_).initialStates().at(0)) {}

  const Model& model() const { return model_; }
  const State& state() const { return state_; }
  /// The object that was made last.
  Value newest() const { return ObjectRef{state_.nextObject - 1}; }
  Value object(const std::string& name) const { return ObjectRef{findNamed(model_.objects, name)}; }

  bool fire(const std::string& rule, const std::vector<Value>& arguments = {}) {
    const Step step{findNamed(model_.rules, rule), arguments};
    const std::optional<Outcome> outcome = Interpreter(model_).fire(state_, step);
    if (outcome) {
      state_ = outcome->state;
      trace_.steps.push_back(step);
    }
    return outcome.has_value();
  }

  void must(const std::string& rule, const std::vector<Value>& arguments = {}) {
    REQUIRE_MESSAGE(fire(rule, arguments), rule);
  }

  int count(const std::string& name) const {
    const Expr all = Expr::quantifier(Op::Count, "each", findNamed(model_.classes, name), Expr());
    return std::stoi(evaluate(model_, state_, all).number().str());
  }

  bool offends(const std::vector<Value>& arguments) {
    trace_.monitorArguments = arguments;
    const std::optional<Run> run = replay(model_, trace_);
    return run && refutes(model_, *run, model_.queries.front());
  }

private:
  Model model_;
  State state_;
  Trace trace_;
};

TEST_CASE("the papers' models print, read and print the same") {
  for (const char* name :
       {"session-kill.lir", "recursive-usage.lir", "message-history.lir", "parallel-exception.lir"}) {
    const std::string printed = print(Script(name).model());
    CHECK(print(parseLir(printed)) == printed);
  }
}

TEST_CASE("a session system: Kill takes only its owner's sessions, and a wall tells clients apart") {
  Script script("session-kill.lir");
  const Value north = script.object("north");
  const Value south = script.object("south");
  script.must("arrive");
  const Value client = script.newest();
  script.must("arrive");
  const Value bystander = script.newest();
  Value sale;
  for (const Value& store : {north, south}) {
    CHECK_FALSE(script.offends({client, north, south}));
    script.must("spawn", {store});
    sale = script.newest();
    CHECK_FALSE(script.fire("buy", {sale}));
    script.must("blocking_join", {client});
    script.must("serve", {script.newest(), sale});
    script.must("buy", {sale});
  }
  CHECK(script.offends({client, north, south}));
  CHECK_FALSE(script.offends({bystander, north, south}));

  script.must("spawn", {south});
  script.must("kill", {south});
  CHECK(script.count("Sale") == 1);
  CHECK(script.count("JoinRequest") == 0);
  CHECK(script.state().objects.at(client.object()).fields.begin()->second == Value(ObjectRef{}));
  CHECK_FALSE(script.fire("buy", {sale}));
}

TEST_CASE("a recursive usage: each frame has its own fresh name, and the policy counts only while framed") {
  Script script("recursive-usage.lir");
  script.must("begin");
  const Value outer = script.newest();
  script.must("nu", {outer});
  const Value secret = script.newest();
  script.must("private", {outer});
  script.must("recur", {outer});
  const Value inner = script.newest();
  script.must("nu", {inner});
  const Value harmless = script.newest();
  CHECK(secret != harmless);
  CHECK_FALSE(script.fire("frame", {outer}));
  script.must("encrypt", {inner});
  script.must("finish", {inner});
  script.must("frame", {outer});
  const Value framing = script.newest();
  CHECK_FALSE(script.offends({secret}));
  script.must("send", {framing});
  CHECK(script.offends({secret}));
  CHECK_FALSE(script.offends({harmless}));
  script.must("unframe", {framing});
  CHECK_FALSE(script.offends({secret}));
  script.must("finish", {outer});
  CHECK(script.count("H") == 0);
  CHECK(Interpreter(script.model()).isFinal(script.state()));
}

TEST_CASE("a conversation: guards quantify over and count the messages so far") {
  const Value ada = std::string("ada");
  Script script("message-history.lir");
  CHECK_FALSE(script.fire("register", {std::string("é")}));
  script.must("register", {ada});
  CHECK_FALSE(script.fire("register", {ada}));
  SUBCASE("a registered name gets in") {
    script.must("login", {ada});
    CHECK_FALSE(script.fire("invalid"));
    CHECK(script.fire("valid"));
  }
  SUBCASE("after three failures nobody does") {
    for (int failure = 0; failure < 3; ++failure) {
      script.must("login", {std::string("eve")});
      CHECK_FALSE(script.fire("valid"));
      script.must("invalid");
    }
    CHECK(script.count("Login") == 3);
    CHECK_FALSE(script.fire("login", {ada}));
  }
}

TEST_CASE("a parallel step: an exception retracts the sibling and leaves by its own exit") {
  Script script("parallel-exception.lir");
  script.must("post");
  const Value step = script.newest();
  script.must("fork", {step});
  const Value close = script.newest();
  const Value bid = ObjectRef{close.object() - 1};
  script.must("start", {bid});
  script.must("throw", {bid});
  CHECK_FALSE(script.fire("start", {close}));
  CHECK_FALSE(script.fire("propagate", {step}));
  script.must("retract", {close});
  CHECK_FALSE(script.fire("join", {step}));
  script.must("propagate", {step});
  CHECK(script.count("Leaf") == 0);
  CHECK(script.fire("handle"));
  CHECK(consultOracle(script.model()).verdicts == std::vector<std::string>{"holds", "holds", "violated"});
}

TEST_CASE("passes make the recursive usage finite, and its violation replays") {
  const Checked checked({"check", projectPath("tests/papers/recursive-usage.lir")});
  CHECK(checked.verdict("phi") == "violated");
  CHECK(contains(checked.events("phi"), "send(" + checked.of("phi", "start.x") + ")"));
}

TEST_CASE("the explicit engine names the feature that it cannot take") {
  const Checked checked({"check", projectPath("tests/papers/recursive-usage.lir"), "--passes=slice"});
  CHECK(checked.status() == 3);
  CHECK(contains(checked.of("phi", "reason"), "recursive-usage.lir:35:1) uses objects that are made"));
}

} // namespace
} // namespace lowerc::test
