// Searches across ranks: many with threads that stand in for them, and a few under mpirun on this machine.
#include "backends/common/cluster.h"
#include "backends/engines/explicit/search.h"
#include "ir/core/source.h"
#include "tests/support/program.h"
#include "tests/support/random_model.h"
#include "tools/lowerc/driver.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Regex.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <deque>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>

namespace lowerc::test {
namespace {

class ThreadRank final : public backends::Cluster {
public:
  struct Mail {
    std::mutex mutex;
    std::condition_variable arrival;
    std::map<std::pair<unsigned, unsigned>, std::deque<backends::Message>> queues;
  };

  ThreadRank(Mail& mail, unsigned rank, unsigned size) : mail_(mail), rank_(rank), size_(size) {}

  unsigned rank() const override { return rank_; }
  unsigned size() const override { return size_; }
  void send(unsigned to, backends::Message message) noexcept override {
    const std::scoped_lock lock(mail_.mutex);
    mail_.queues[{rank_, to}].push_back(std::move(message));
    mail_.arrival.notify_all();
  }
  backends::Message receive(unsigned from) noexcept override {
    std::unique_lock lock(mail_.mutex);
    std::deque<backends::Message>& queue = mail_.queues[{from, rank_}];
    mail_.arrival.wait(lock, [&] { return !queue.empty(); });
    backends::Message message = std::move(queue.front());
    queue.pop_front();
    return message;
  }
  void flush() noexcept override {}

private:
  Mail& mail_;
  unsigned rank_;
  unsigned size_;
};

void onThreadRanks(unsigned ranks, const std::function<void(backends::Cluster&)>& work) {
  ThreadRank::Mail mail;
  std::vector<std::jthread> threads;
  threads.reserve(ranks);
  for (unsigned rank = 0; rank < ranks; ++rank) {
    threads.emplace_back([&, rank] {
      ThreadRank cluster(mail, rank, ranks);
      work(cluster);
    });
  }
}

/// What all ranks have written.
Output runOnThreadRanks(unsigned ranks, const std::vector<std::string>& arguments) {
  std::vector<Output> outputs(ranks);
  onThreadRanks(ranks, [&](backends::Cluster& cluster) {
    std::ostringstream out;
    std::ostringstream err;
    std::istringstream in;
    if (cluster.rank() != backends::Cluster::leader) {
      driver::serve(cluster);
      return;
    }
    const auto join = [&] { return std::shared_ptr<backends::Cluster>(std::shared_ptr<void>(), &cluster); };
    const int status = driver::run(arguments, {in, out, err}, join);
    outputs[cluster.rank()] = {status, out.str(), err.str()};
  });
  Output all;
  for (const Output& each : outputs) {
    all = {all.status + each.status, all.out + each.out, all.err + each.err};
  }
  return all;
}

/// Takes the line about the ranks out of a report, and returns its numbers.
std::vector<double> takeShares(std::string& report) {
  llvm::SmallVector<llvm::StringRef> parts;
  if (!llvm::Regex("The ranks stored ([0-9 +]*) states\\.\n").match(report, &parts)) {
    return {};
  }
  std::istringstream numbers(replaceAll(parts[1].str(), "+", ""));
  report = replaceAll(report, parts[0].str(), "");
  return {std::istream_iterator<double>(numbers), {}};
}

/// Returns the ranks' shares.
std::vector<double> requireAsAlone(Output shared, const std::vector<std::string>& arguments) {
  const Output alone = runLowerc(arguments);
  std::vector<double> shares = takeShares(shared.out);
  CHECK(shared.status == alone.status);
  CHECK(shared.out == alone.out);
  CHECK(shared.err == alone.err);
  return shares;
}

std::vector<double> sharesOnThreadRanks(unsigned ranks, const std::vector<std::string>& arguments) {
  return requireAsAlone(runOnThreadRanks(ranks, arguments), arguments);
}

/// Counters that each go from 0 to 3, in states of three words or more.
std::string countersModel(int counters, const std::string& queries) {
  std::string text = "lir 1 model m class Counter { field turns: 0..3 field wide: 0..2000000000 }\n"
                     "rule turn(c: Counter) { when c.turns < 3 do c.turns := c.turns + 1 do c.wide := c.wide + 7 }\n";
  for (int counter = 0; counter < counters; ++counter) {
    text += "object c" + std::to_string(counter) + ": Counter\n";
  }
  return text + queries;
}

constexpr const char* countersQueries = "query fine = AG c0.wide <= 21\n"
                                        "query few = AG count(c: Counter | c.turns = 3) < 5\n";

TEST_CASE("ranks give the report of one process on random models") {
  const Scratch scratch;
  const int rounds = randomRounds(60);
  int shared = 0;
  for (int seed = 0; seed < rounds; ++seed) {
    CAPTURE(seed);
    const std::string text = randomModel(seed % 2 == 0 ? Family::Threads : Family::Data, seed);
    const std::string path = scratch.write("m.lir", text);
    // One query that needs the whole graph would keep the search on one rank.
    const std::vector<ir::Query> queries = parseLir(text).queries;
    const std::string only = "--property=" + queries[seed % queries.size()].name;
    const char* level = seed % 4 < 2 ? "-O0" : "-O2";
    shared += sharesOnThreadRanks(2 + seed % 3, {"check", "--engine=explicit", level, only, path}).empty() ? 0 : 1;
  }
  CHECK(shared >= rounds / 10);
}

TEST_CASE("ranks share the states evenly, with any number of threads, also where the search ends early") {
  const Scratch scratch;
  const std::string path = scratch.write("m.lir", countersModel(8, countersQueries));
  const std::vector<double> halves = sharesOnThreadRanks(2, {"check", "-O0", "--threads=1", path});
  REQUIRE(halves.size() == 2);
  CHECK(halves[0] + halves[1] == 65536);
  CHECK(halves[0] == doctest::Approx(halves[1]).epsilon(0.05));
  CHECK(sharesOnThreadRanks(3, {"check", "-O0", "--threads=7", path}).size() == 3);
  CHECK(sharesOnThreadRanks(5, {"check", "--passes=slice", "--property=few", path}).size() == 5);

  const Output json = runOnThreadRanks(2, {"check", "-O0", "--format=json", path});
  CHECK(contains(json.out, "\"states_per_rank\""));
  CHECK(contains(json.out, "\"" + std::to_string(static_cast<int>(halves[1])) + "\""));
}

TEST_CASE("ranks take processes, monitors and joint actions") {
  const std::string auction = projectPath("examples/auction/");
  CHECK(sharesOnThreadRanks(2, {"check", projectPath("examples/loan-approval/loan.bpel")}).size() == 2);
  CHECK(sharesOnThreadRanks(3, {"check", "--engine=explicit", "--property=no_late_bids", auction + "original.ljx",
                                auction + "auction.props"})
            .size() == 3);
  const Scratch scratch;
  const std::string watched = scratch.write("watched.lir", R"(lir 1 model m
    object o { field n: 0..9 = any }
    rule up { when o.n < 9 do o.n := o.n + 1 emit up }
    rule over { when o.n > 7 do o.n := o.n + 2 }
    monitor twice { states a, b, c never c a -> b on up b -> c on up }
    query q = monitor twice)");
  CHECK(sharesOnThreadRanks(2, {"check", "-O0", watched}).size() == 2);
  const std::string joint = scratch.write("joint.lir", R"(lir 1 model m
    object o { field n: 0..400 }
    agent a observes o  agent b observes o
    rule both(x: 0..19, y: 0..19 by b) by a { when o.n + x * y <= 400 do o.n := o.n + x * y }
    query q = AG o.n != 397)");
  CHECK(sharesOnThreadRanks(2, {"check", "--engine=explicit", joint}).size() == 2);
}

TEST_CASE("ranks keep the states that one process keeps under symmetry and partial-order reduction") {
  const Scratch scratch;
  const std::string counters = replaceAll(countersModel(12, ""), "2000000000", "21");
  const std::string alike = scratch.write("m.lir", counters + "query few = AG count(c: Counter | c.turns = 3) < 9");
  const std::vector<double> shares = sharesOnThreadRanks(2, {"check", "--engine=explicit", alike});
  REQUIRE(shares.size() == 2);
  CHECK(shares[0] + shares[1] <= 455); // The ways to share 12 counters among 4 values.
  const std::string apart = scratch.write("n.lir", counters + "query ends = deadlock_free");
  CHECK(sharesOnThreadRanks(3, {"check", "--engine=explicit", apart}).size() == 3);
}

TEST_CASE("what cannot be shared out is done once, by the first rank") {
  const Scratch scratch;
  const std::string path = scratch.write("m.lir", countersModel(3, "query ends = AF AG c0.turns = 3\n"));
  for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
           {"check", path},
           {"check", "--engine=symbolic", projectPath("examples/crossing/crossing.ispl")},
           {"--emit=ir", path},
           {"run", path},
           {"check", scratch.path("missing.lir")},
           {"--help"}}) {
    CHECK(sharesOnThreadRanks(2, arguments).empty());
  }
}

TEST_CASE("a limit that a rank reaches gives unknown") {
  const Scratch scratch;
  const std::string path = scratch.write("m.lir", countersModel(20, "query fine = AG c0.wide <= 21\n"));
  const Output full = runOnThreadRanks(2, {"check", "-O0", "--engine=explicit", "--memory-limit=1", path});
  CHECK(full.status == 3);
  CHECK(contains(full.out, "the memory limit was reached"));
}

enum class Choice { First, Last, FirstUntilItFails };

/// Lets only one of the counters turn.
class OneAtATime final : public backends::Reduction {
public:
  explicit OneAtATime(Choice choice) : choice_(choice) {}

  std::unique_ptr<Worker> worker() const override {
    // The first is for the digest.
    if (choice_ == Choice::FirstUntilItFails && workers_++ > 0) {
      throw std::bad_alloc();
    }
    return std::make_unique<Chooser>(choice_ == Choice::Last);
  }
  bool selects() const override { return true; }
  bool permutes() const override { return false; }
  void unwind(backends::StateRun& /*run*/) const override {}

private:
  struct Chooser final : Worker {
    explicit Chooser(bool last) : takesLast(last) {}
    void select(const backends::Word* /*state*/, std::vector<std::uint32_t>& enabled) override {
      enabled = {takesLast ? enabled.back() : enabled.front()};
    }
    void canonicalise(backends::Word* /*state*/) override {}

    bool takesLast;
  };

  Choice choice_;
  mutable int workers_ = 0;
};

/// The leader has eight counters. Returns what its search says, or why it has failed.
std::string searchBesideRank(int itsCounters, Choice itsChoice) {
  std::string outcome;
  onThreadRanks(2, [&](backends::Cluster& cluster) {
    const bool leads = cluster.rank() == backends::Cluster::leader;
    const ir::Model model = parseLir(countersModel(leads ? 8 : itsCounters, ""));
    const backends::FlatModel flat = backends::flatten(model, {});
    const backends::Resources resources;
    const OneAtATime reduction(leads ? Choice::First : itsChoice);
    backends::Search search(flat, resources, 1);
    search.reduceBy(&reduction);
    if (!leads) {
      cluster.receive(backends::Cluster::leader);
      search.follow(cluster);
      return;
    }
    search.shareOut(cluster, {1});
    try {
      search.run([] { return false; });
      outcome = std::to_string(search.statistics().states) + " states in " +
                std::to_string(search.statistics().statesPerRank.size()) + " shares";
    } catch (const std::runtime_error& failure) {
      outcome = search.statistics().complete ? "complete" : failure.what();
    }
  });
  return outcome;
}

TEST_CASE("ranks follow a reduction, tell of their failures, and are left out if they would search something else") {
  CHECK(searchBesideRank(8, Choice::First) == "25 states in 2 shares");
  CHECK(searchBesideRank(8, Choice::FirstUntilItFails) == "memory ran out");
  CHECK(searchBesideRank(8, Choice::Last) == "25 states in 0 shares");
  CHECK(searchBesideRank(7, Choice::First) == "25 states in 0 shares");
}

std::string builtFile(const std::string& name) {
  const std::filesystem::path tests = llvm::sys::fs::getMainExecutable("", reinterpret_cast<void*>(&takeShares));
  return tests.parent_path() / name;
}

bool hasMpirun() {
  return !isSanitized() && llvm::sys::findProgramByName("mpirun") &&
         std::filesystem::exists(builtFile("../lib/lowerc/lowerc-mpi.so"));
}

/// Two ranks on this machine, which use only shared memory and the loopback interface.
class Mpirun {
public:
  explicit Mpirun(const std::vector<std::string>& command) {
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(
        "env HWLOC_COMPONENTS=-gl mpirun --quiet --timeout 60 -n 2 --oversubscribe --bind-to none "
        "--mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --mca odls_base_sigkill_timeout 0",
        words);
    if (geteuid() == 0) {
      words.emplace_back("--allow-run-as-root");
    }
    words.insert(words.end(), command.begin(), command.end());
    const std::string out = scratch_.path("out");
    const std::string err = scratch_.path("err");
    process_ = llvm::sys::ExecuteNoWait("/usr/bin/env", words, llvm::None, {{""}, {out}, {err}});
  }

  Output wait() const {
    const int status = llvm::sys::Wait(process_, 0, true).ReturnCode;
    return {status, ir::readBytes(scratch_.path("out")), ir::readBytes(scratch_.path("err"))};
  }

private:
  Scratch scratch_;
  llvm::sys::ProcessInfo process_;
};

/// The process whose id is in the file, once it has that much memory; 0 if that does not come about.
pid_t awaitGrowth(const std::string& file, std::size_t megabytes) {
  for (int attempt = 0; attempt < 3000; ++attempt) {
    pid_t process = 0;
    std::size_t pages = 0;
    std::ifstream(file) >> process;
    std::ifstream("/proc/" + std::to_string(process) + "/statm") >> pages >> pages;
    if (pages * getpagesize() > megabytes << 20U) {
      return process;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return 0;
}

TEST_SUITE("mpirun" * doctest::skip(!hasMpirun())) {
  TEST_CASE("under mpirun there is one report, with the verdicts, counts and traces of one process") {
    const Scratch scratch;
    const std::string path = scratch.write("m.lir", countersModel(8, countersQueries));
    const Output shared = Mpirun({builtFile("lowerc"), "check", "-O0", path}).wait();
    CHECK(shared.status == 1);
    CHECK(requireAsAlone(shared, {"check", "-O0", path}).size() == 2);
  }

  TEST_CASE("a lost rank is an error") {
    const Scratch scratch;
    const std::string path = scratch.write("m.lir", countersModel(20, "query fine = AG c0.wide <= 21\n"));
    const Mpirun job({"sh", "-c", R"(echo $$ > "$0$OMPI_COMM_WORLD_RANK"; exec "$@")", scratch.path("rank"),
                      builtFile("lowerc"), "check", "-O0", "--engine=explicit", "--memory-limit=1000", path});
    const pid_t second = awaitGrowth(scratch.path("rank1"), 60);
    CHECK((second > 0 && kill(second, SIGKILL) == 0));
    const Output output = job.wait();
    CHECK(output.status == 128 + SIGKILL);
    CHECK(output.out.empty());
  }

  TEST_CASE("ranks with different arguments are refused") {
    const Output output =
        Mpirun({"sh", "-c", R"(exec "$0" check "$OMPI_COMM_WORLD_RANK.lir")", builtFile("lowerc")}).wait();
    CHECK(output.status == 2);
    CHECK(contains(output.err, "all ranks need the same arguments"));
  }

  TEST_CASE("without its module, lowerc says that it has no MPI support") {
    const Scratch scratch;
    std::filesystem::copy_file(builtFile("lowerc"), scratch.path("lowerc"));
    const Output output = Mpirun({scratch.path("lowerc"), "check", projectPath("examples/bench/filter.lir")}).wait();
    CHECK(output.status == 2);
    CHECK(output.out.empty());
    CHECK(contains(output.err, "has no MPI support"));
  }
}

} // namespace
} // namespace lowerc::test
