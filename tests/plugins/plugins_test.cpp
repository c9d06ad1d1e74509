// A language, a pass and an engine each take one file and one line of registration.
#include "backends/registry.h"
#include "frontends/registry.h"
#include "passes/registry.h"
#include "tests/plugins/toys.h"
#include "tests/support/program.h"

namespace lowerc::test {
namespace {

class WithToys {
public:
  WithToys() {
    frontends::registry().push_back(toyFrontend());
    passes::registry().push_back(toyPass());
    backends::engines().push_back(toyEngine());
  }
  WithToys(const WithToys&) = delete;
  WithToys& operator=(const WithToys&) = delete;
  ~WithToys() {
    frontends::registry().pop_back();
    passes::registry().pop_back();
    backends::engines().pop_back();
  }

  static std::vector<std::string> command(const std::string& file, const std::string& option = "--explain") {
    return {"check", file, "--passes=drop-self-loops", "--engine=depth-first", option};
  }

  Scratch scratch;
  std::string door = scratch.write("door.toy", "closed knock closed\n"
                                               "closed push open\n"
                                               "open slam broken\n"
                                               "locked unlock closed\n"
                                               "never broken sturdy\n"
                                               "never locked usable\n");
};

TEST_CASE_FIXTURE(WithToys, "the toys give verdicts, and traces in the source's terms") {
  const Checked checked(command(door));
  CHECK(checked.status() == 1);
  CHECK(checked.verdict("usable") == "holds");
  CHECK(checked.verdict("sturdy") == "violated");
  CHECK(checked.of("sturdy", "engine") == "depth-first");
  CHECK(checked.of("sturdy", "attempts.0.passes.0") == "drop-self-loops");
  CHECK(checked.events("sturdy") == "push slam");
  CHECK(checked.of("sturdy", "trace.1.line") == "3");
  CHECK(contains(runLowerc(command(door)).out, "door.toy:3"));
}

TEST_CASE_FIXTURE(WithToys, "the toys give a page, with the source and the trace") {
  const std::string page = runLowerc(command(door, "--format=html")).out;
  for (const char* part : {"<html", "sturdy", "violated", "depth-first", "open slam broken"}) {
    CHECK_MESSAGE(contains(page, part), part);
  }
}

TEST_CASE_FIXTURE(WithToys, "the toys work with all that was there before") {
  CHECK(Checked({"check", door}).failures() == "sturdy");
  CHECK(Checked({"check", door, "--engine=symbolic", "--passes=drop-self-loops"}).events("sturdy") == "push slam");
  CHECK(contains(runLowerc({"--emit=ispl", door}).out, "Formulae"));
  CHECK(contains(runLowerc({"--help"}).out, "depth-first"));
  const std::string input =
      scratch.write("input.lir", "lir 2 model m object o { field n: integer } rule take(x: integer) { do o.n := x } "
                                 "query low = AG o.n < 3");
  const Checked abstracted({"check", input, "--engine=depth-first"});
  CHECK(abstracted.verdict("low") == "violated");
  CHECK(abstracted.of("low", "engine") == "depth-first");
}

TEST_CASE_FIXTURE(WithToys, "what a toy has not declared is kept from it") {
  const std::string waits = scratch.write("waits.lir", "lir 2 model m object o { location a } rule wait { o: a -> a } "
                                                       "query alive = deadlock_free");
  const Checked kept({"check", waits, "--passes=drop-self-loops", "--explain"});
  CHECK(kept.verdict("alive") == "holds");
  CHECK(contains(kept.of("alive", "attempts.0.passes.0"), "skipped: it does not preserve"));
  CHECK(Checked({"check", waits, "--engine=depth-first"}).verdict("alive") == "unknown");

  const std::string cut = scratch.write("cut.lir", "lir 2 model m object o { location a location b } "
                                                   "rule more { bound \"no room\" when o at a } query q = AG o at a");
  CHECK(Checked({"check", cut}).verdict("q") == "bounded");
  const Checked refused({"check", cut, "--engine=depth-first", "--explain"});
  CHECK(refused.verdict("q") == "unknown");
  CHECK(contains(refused.of("q", "attempts.0.reason"), "cannot take this model"));
}

TEST_CASE_FIXTURE(WithToys, "an engine that takes bounds and approximations need not track them") {
  backends::engines().back().accepts.features = ir::finiteFeatures;
  const std::string model = "lir 2 model m object o { location a location b } ";
  const std::string cut =
      scratch.write("cut.lir", model + R"(rule r { bound "no room" when o at a } query q = AG o at a)");
  CHECK(Checked({"check", cut, "--engine=depth-first"}).verdict("q") == "bounded");
  const std::string wide =
      scratch.write("wide.lir", model + R"(rule r { approximate "not known" o: a -> b } query q = AG o at a)");
  CHECK(Checked({"check", wide, "--engine=depth-first"}).verdict("q") == "unknown");
}

} // namespace
} // namespace lowerc::test
