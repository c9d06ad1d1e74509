// Saved traces, and runs by hand.
#include "ir/core/source.h"
#include "tests/support/program.h"
#include "tests/support/random_model.h"

namespace lowerc::test::replay {
namespace {

using Words = std::vector<std::string>;

Words commandFor(const std::string& command, const Words& examples, const Words& further = {}) {
  Words words = {command};
  for (const std::string& example : examples) {
    words.push_back(projectPath("examples/" + example));
  }
  words.insert(words.end(), further.begin(), further.end());
  return words;
}

Words loanFiles() {
  return {"loan-approval/loan.bpel", "loan-approval/loan.props"};
}

TEST_CASE("the traces of each language replay, step for step") {
  const Scratch scratch;
  const std::vector<std::pair<Words, std::string>> cases = {
      {loanFiles(), "big_loans_refused"},
      {{"auction/original.ljx", "auction/auction.props"}, "no_late_bids"},
      {{"webstore/shared-balance.sess"}, "no_unpaid_shipment"},
      {{"crossing/crossing.ispl"}, "formula-3"},
      {{"nets/lease.spec"}, "target-unreachable"},
      {{"usages/read-then-send.usage", "usages/paper.policy"}, "phi_CC"},
      {{"login/login.wsdl", "login/login.wscl", "login/conflicting.clix"}, "deadlock-free"}};
  for (const auto& [files, property] : cases) {
    const Checked checked(commandFor("check", files, {"--property", property}));
    const Checked replayed(commandFor("run", files, {scratch.write("saved.json", checked.text())}));
    CHECK(replayed.status() == 0);
    CHECK(!checked.events(property).empty());
    CHECK(replayed.events(property) == checked.events(property));
  }
}

TEST_CASE("the traces of random models replay") {
  const Scratch scratch;
  int replayed = 0;
  const int rounds = randomRounds(30);
  for (int seed = 0; seed < rounds; ++seed) {
    CAPTURE(seed);
    const std::string path = scratch.write("m.lir", randomModel(seed % 2 == 0 ? Family::Threads : Family::Data, seed));
    const Checked checked({"check", path, "--engine=explicit"});
    if (contains(checked.text(), "\"trace\"")) {
      CHECK(Checked({"run", path, scratch.write("saved.json", checked.text())}).failures().empty());
      ++replayed;
    }
  }
  CHECK(replayed >= rounds / 4);
}

TEST_CASE("a trace outlives moved lines, and says where a changed model parts from it") {
  const Scratch scratch;
  const std::string saved = scratch.write("saved.json", Checked(commandFor("check", loanFiles())).text());
  const std::string process = ir::readBytes(projectPath("examples/loan-approval/loan.bpel"));
  const auto replayOn = [&](const std::string& text) {
    return Checked({"run", scratch.write("loan.bpel", text), "-I", projectPath("examples/loan-approval"), saved,
                    "--property", "big_loans_refused"});
  };
  CHECK(replayOn(replaceAll(process, "\n", "\n\n")).status() == 0);
  const Checked changed = replayOn(replaceAll(process, "10000", "20000"));
  CHECK(changed.status() == 1);
  CHECK(contains(changed.of("big_loans_refused", "reason"), "cannot take step 5, loan: links(TakeRequest): it gives"));
  CHECK(changed.of("big_loans_refused", "trace") == "4");
}

TEST_CASE("the trace of a scenario replays") {
  const Scratch scratch;
  const Checked played(commandFor("run", {"loan-approval/loan.bpel", "loan-approval/loan.scenario"}));
  CHECK(
      Checked(commandFor("run", {"loan-approval/loan.bpel"}, {scratch.write("saved.json", played.text())})).status() ==
      0);
}

TEST_CASE("a file that has no trace is refused") {
  const Scratch scratch;
  const auto codeFor = [&](const std::string& text) {
    return Checked(commandFor("run", loanFiles(), {scratch.write("saved.json", text)})).codes();
  };
  CHECK(codeFor("{") == "bad-trace");
  CHECK(codeFor(R"({"schema": 1, "results": [{"property": "p"}]})") == "bad-trace");
  CHECK(codeFor(R"({"schema": 2, "results": []})") == "format-version");
  CHECK(codeFor(std::string(100'000, '[')) == "limit-exceeded");
}

TEST_CASE("a run by hand takes values, goes back, and is saved") {
  const Scratch scratch;
  const Words files = {"loan-approval/loan.bpel"};
  const std::string saved = scratch.path("saved.json");
  const Output output =
      runLowerc(commandFor("run", files, {"--interactive"}),
                "\n\n9\n1 amout=1\n1 amount=x\n1 amount=5\nback\n1 amount=12345\n\n\nstate\nsave " + saved + "\nsave " +
                    projectPath("examples/loan-approval/loan.wsdl") + "\nrandom 99\nquit\n");
  CHECK(output.status == 0);
  for (const char* said : {"there is no step 9", "did you mean 'amount'", "not possible with those values",
                           "  isBig = true\n", "is not overwritten", "The run has ended."}) {
    CHECK_MESSAGE(contains(output.out, said), said);
  }
  const Checked replayed(commandFor("run", files, {saved}));
  CHECK(replayed.of("run", "trace") == "5");
  CHECK(contains(replayed.text(), "12345"));
}

TEST_CASE("Enter follows a saved trace") {
  const Scratch scratch;
  const Words files = {"webstore/shared-balance.sess"};
  const std::string saved = scratch.write("saved.json", Checked(commandFor("check", files)).text());
  const Output output = runLowerc(commandFor("run", files, {saved, "--interactive"}), std::string(20, '\n'));
  CHECK(contains(output.out, "20. Ship(shop, Courier#1, Sale#1)"));
  CHECK(contains(output.out, "The saved trace ends here."));
}

TEST_CASE("a conversation runs at random and by hand, with messages that its schema allows") {
  const Words files = {"login/login.wsdl", "login/login.wscl", "login/login.clix"};
  CHECK(contains(Checked(commandFor("run", files, {"--steps=6"})).of("run", "trace.0.message"), "<username>"));
  const Output output = runLowerc(commandFor("run", files, {"--interactive"}), "1 username=X\n1 username=bob\n");
  CHECK(contains(output.out, "not possible with those values"));
  CHECK(contains(output.out, "username = \"bob\""));
}

} // namespace
} // namespace lowerc::test::replay
