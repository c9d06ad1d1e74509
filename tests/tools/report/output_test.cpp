// No file of the user's is lost, and no exit status claims more than was checked.
#include "ir/core/source.h"
#include "tests/support/program.h"
#include "tools/lowerc/process/memory.h"

#include <filesystem>
#include <set>

namespace lowerc::test {
namespace {

namespace fs = std::filesystem;

std::string exampleText(const std::string& name) {
  return ir::readBytes(projectPath("examples/" + name));
}

/// Whether the command is refused, and leaves the file as it is.
bool spares(const std::string& path, std::vector<std::string> command) {
  const std::string before = ir::readBytes(path);
  command.push_back(path);
  const Output output = runLowerc(command);
  return output.status == 2 && contains(output.err, "is not overwritten") && ir::readBytes(path) == before;
}

TEST_CASE("no option writes over a model that is not being checked") {
  const Scratch scratch;
  const std::string net = projectPath("examples/nets/readers-writers.spec");
  for (const char* name : {"nets/lease.spec", "loan-approval/loan.bpel", "loan-approval/loan.wsdl",
                           "auction/original.ljx", "loan-approval/loan.props", "usages/paper.policy",
                           "webstore/fixed.sess", "crossing/crossing.ispl", "bench/filter.lir"}) {
    CAPTURE(std::string(name));
    const std::string other = scratch.write(fs::path(name).filename(), exampleText(name));
    CHECK(spares(other, {"check", net, "--certificate"}));
    CHECK(spares(other, {"check", net, "-o"}));
    CHECK(spares(other, {"--emit=ir", net, "-o"}));
    CHECK(spares(other, {"--emit=ispl", projectPath("examples/loan-approval/loan.bpel"), "-o"}));
    CHECK(runLowerc({"check", net, "--write-baseline", other}).status == 2);
    CHECK(ir::readBytes(other) == exampleText(name));
  }
  CHECK(spares(scratch.write("process.xml", exampleText("loan-approval/loan.bpel")), {"check", net, "-o"}));
  CHECK(spares(scratch.write("key.json", R"({"certificate": "BEGIN"})"), {"check", net, "--certificate"}));
  fs::create_symlink("fixed.sess", scratch.path("latest"));
  CHECK(spares(scratch.path("latest"), {"check", net, "-o"}));
  CHECK(Checked({"check", net, "-o", ""}).codes() == "bad-command-line");
}

TEST_CASE("a check that runs out of time leaves an earlier certificate alone") {
  const Scratch scratch;
  const std::vector<std::string> command = {"check", projectPath("examples/webstore/fixed.sess"), "--certificate",
                                            scratch.path("proof.json")};
  REQUIRE(runLowerc(command).status == 0);
  const std::string proof = ir::readBytes(command.back());
  CHECK(runLowerc({command[0], command[1], command[2], command[3], "--time-limit=0.001"}).status == 3);
  CHECK(ir::readBytes(command.back()) == proof);
}

TEST_CASE("each option replaces what it has written, and no other option does") {
  const Scratch scratch;
  const std::string net = projectPath("examples/nets/readers-writers.spec");
  const std::string loan = projectPath("examples/loan-approval/loan.bpel");
  const std::vector<std::vector<std::string>> commands = {
      {"check", net, "--certificate", scratch.write("proof.json", "")},
      {"check", net, "--write-baseline", scratch.path("known.json")},
      {"--emit=ispl", loan, "-o", scratch.path("loan.ispl")},
      {"--emit=ir", loan, "-o", scratch.path("loan.lir")}};
  for (const std::vector<std::string>& command : commands) {
    CAPTURE(command.back());
    CHECK(runLowerc(command).status == 0);
    CHECK(runLowerc(command).status == 0);
    CHECK(spares(command.back(), {"check", net, "-o"}));
  }
  for (const char* format : {"--format=html", "--format=json", "--format=sarif", "--format=text", "--format=html"}) {
    CHECK(runLowerc({"check", net, format, "-o", scratch.path("report")}).status == 0);
  }
  CHECK(Checked({"check", net, "-o", scratch.path("new.json"), "--certificate", scratch.path("./new.json")}).codes() ==
        "bad-command-line");
  fs::create_symlink("target.txt", scratch.path("link"));
  CHECK(runLowerc({"check", net, "-o", scratch.path("link")}).status == 0);
  CHECK(fs::is_symlink(scratch.path("link")));
  CHECK(contains(ir::readBytes(scratch.path("target.txt")), "holds"));
}

TEST_CASE("--messages replaces only the messages that it has written") {
  const Scratch scratch;
  const std::string login = projectPath("examples/login/login.");
  const auto checkWith = [&](const std::string& property) {
    const std::string file = scratch.write("p.props", "property p: " + property);
    return runLowerc(
        {"check", login + "wsdl", login + "wscl", file, "--property=p", "--messages", scratch.path("out")});
  };
  const auto messages = [&] {
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(scratch.path("out/p"))) {
      names.insert(entry.path().filename());
    }
    return names;
  };
  fs::create_directories(scratch.path("out/p"));
  scratch.write("out/p/2024-notes.xml", "<notes/>");
  REQUIRE(checkWith("never ValidLoginRS").status == 1);
  REQUIRE(messages().size() > 2);
  const std::string first = "out/p/" + *messages().begin();
  const std::string written = ir::readBytes(scratch.path(first));
  scratch.write("out/p/99-copy.xml", written);
  CHECK(checkWith("never ValidLoginRS").status == 1);

  scratch.write(first, written + "<!-- edited -->");
  const std::set<std::string> before = messages();
  const Output refused = checkWith("never ValidLoginRS");
  CHECK(refused.status == 2);
  CHECK(contains(refused.err, first));
  CHECK(messages() == before);

  CHECK(checkWith("AG true").status == 0);
  CHECK(messages() == std::set<std::string>{*before.begin(), "2024-notes.xml", "99-copy.xml"});
  CHECK(contains(ir::readBytes(scratch.path(first)), "edited"));
}

TEST_CASE("to check nothing is no success") {
  const Scratch scratch;
  const std::string usage = scratch.write("a.usage", "open(log) . write(log)");
  const std::string system = scratch.write("s.sess", "archetype Store { states open } agent shop: Store");
  const std::string model = scratch.write("m.lir", "lir 1 model m object o { field lit: bool = any }");
  for (const std::string& file : {usage, system, model}) {
    const Checked checked({"check", file});
    CHECK(checked.status() == 2);
    CHECK(checked.codes() == "no-property");
    CHECK(contains(checked["diagnostics.0.message"], ".props"));
    CHECK(runLowerc({"check", file, "--fail-on=never"}).status == 2);
  }
  const Checked counted({"check", model, "-O0"});
  CHECK(counted.status() == 2);
  CHECK(counted["stats.states"] == "2");

  const Checked all({"check", "--each", scratch.path("")});
  CHECK(all.status() == 2);
  CHECK(all.codes() == "no-property no-property no-property");
  scratch.write("net.spec", exampleText("nets/readers-writers.spec"));
  const Checked some({"check", "--each", scratch.path("")});
  CHECK(some.status() == 0);
  CHECK(some["diagnostics.0.severity"] == "warning");
}

TEST_CASE("linked folders are followed, each once") {
  const Scratch scratch;
  fs::create_directories(scratch.path("models/own"));
  fs::create_directories(scratch.path("elsewhere"));
  scratch.write("models/own/a.spec", exampleText("nets/readers-writers.spec"));
  scratch.write("elsewhere/b.spec", "vars a rules a>=1 -> a'=a+1; init a=1 target a>=2");
  fs::create_directory_symlink("../elsewhere", scratch.path("models/linked"));
  fs::create_directory_symlink("own", scratch.path("models/alias"));
  fs::create_directory_symlink("..", scratch.path("models/own/loop"));
  fs::create_directory_symlink("gone", scratch.path("models/broken"));
  const Checked checked({"check", "--each", scratch.path("models")});
  CHECK(checked.verdicts() == std::vector<std::string>{"violated", "holds"});
  CHECK(checked["results.0.model"] == scratch.path("models/linked/b.spec"));
  CHECK(checked["results.1.model"] == scratch.path("models/own/a.spec"));
  CHECK(checked.codes() == "unreadable-file");
}

TEST_CASE("a container's limit is the tightest on the way up from its control group") {
  const Scratch scratch;
  const std::string root = scratch.path("");
  for (const char* folder : {"proc/self", "sys/fs/cgroup/pod/job", "sys/fs/cgroup/memory"}) {
    fs::create_directories(scratch.path(folder));
  }
  CHECK(driver::controlGroupBytes(root) == SIZE_MAX);
  scratch.write("proc/self/cgroup", "0::/pod/job\n");
  scratch.write("sys/fs/cgroup/pod/job/memory.max", "max\n");
  CHECK(driver::controlGroupBytes(root) == SIZE_MAX);
  scratch.write("sys/fs/cgroup/pod/memory.max", "5000\n");
  CHECK(driver::controlGroupBytes(root) == 5000);
  scratch.write("proc/self/cgroup", "0::/\n");
  scratch.write("sys/fs/cgroup/memory.max", "7000\n");
  CHECK(driver::controlGroupBytes(root) == 7000);
  scratch.write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n");
  scratch.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000\n");
  CHECK(driver::controlGroupBytes(root) == 3000);
}

} // namespace
} // namespace lowerc::test
