// The explicit engine, and what the driver makes of its answers.
#include "ir/core/source.h"
#include "tests/support/processes.h"

namespace lowerc::test {
namespace {

/// 24^3 states, in levels wide enough for several threads.
constexpr const char* cube = R"(object o { field x: 0..23 field y: 0..23 field z: 0..23 }
  rule a(step: 1..7) { do o.x := (o.x + step) mod 24 } rule b { do o.y := (o.y + o.x) mod 24 } rule c { do o.z := (o.z + o.y) mod 24 }
  query safe = AG (o.x + o.y + o.z < 66) query live = AG (o.z = 7 -> AF o.y = 3) query back = AG EF o.x = 0)";

TEST_CASE("the output is the same for any number of threads") {
  const Scratch scratch;
  const std::string file = scratch.write("m.lir", "lir 1 model m " + std::string(cube));
  const Checked single({"check", file, "--threads", "1"});
  CHECK(single.failures() == "safe live");
  CHECK(single["stats.states"] == "13824");
  for (const char* threads : {"2", "7"}) {
    CHECK(Checked({"check", file, "--threads", threads}).text() == single.text());
  }
}

TEST_CASE("a limit is never holds") {
  const std::string filter = projectPath("examples/bench/filter.lir");
  const Checked memory({"check", filter, "--memory-limit", "1"});
  CHECK(memory.status() == 3);
  CHECK(contains(memory.of("mutual_exclusion", "reason"), "memory limit"));
  CHECK(memory["stats.complete"] == "false");
  CHECK(contains(Checked({"check", filter, "--time-limit", "0.001"}).of("mutual_exclusion", "reason"), "time limit"));
  CHECK(checkLir("object o { field n: 0..9 } rule r(a: 0..999, b: 0..999) { when a = b } query q = AG o.n = 0",
                 {"--engine=explicit", "-O0"})
            .failures() == "q?");
}

TEST_CASE("the filter lock is exclusive for three workers, and not if nobody yields") {
  std::string lock = ir::readBytes(projectPath("examples/bench/filter.lir"));
  for (const char* gone : {"object w3: Worker(id := 3)", "object w4: Worker(id := 4)", "object l3: Level(number := 3)",
                           "object l4: Level(number := 4)"}) {
    lock = replaceAll(lock, gone, "");
  }
  lock = replaceAll(replaceAll(lock.substr(lock.find("lir 2")), "< 5", "< 3"), "= 5", "= 3");
  CHECK(checkLir(lock).status() == 0);
  CHECK(checkLir(replaceAll(lock, "l.victim != w.id", "true")).status() == 1);
}

TEST_CASE("a stuck state loops, unless the model halts") {
  const std::string rest =
      " object o { location a location b } query reaches = AF o at b query moves = EX true query d = deadlock_free";
  CHECK(checkLir("lir 1 model m" + rest).failures() == "reaches d");
  CHECK(checkLir("lir 1 model m halts" + rest).failures() == "moves d");
}

TEST_CASE("a nested counterexample is shortest as a whole") {
  const Checked checked =
      checkLir(R"(object o { location s location near location n1 location n2 location f1 location far location bad }
    rule a { o: s -> near } rule b { o: near -> n1 } rule c { o: n1 -> n2 } rule d { o: n2 -> bad }
    rule e { o: s -> f1 } rule f { o: f1 -> far } rule g { o: far -> bad }
    query q = AG (o at near or o at far -> AG not o at bad))");
  CHECK(checked.events("q") == "e f g");
}

TEST_CASE("an assignment out of range, and an empty set of initial states, are warned of") {
  CHECK(checkLir("object o { field n: 0..1 } rule r { do o.n := o.n + 1 } query q = AG o.n < 2").codes() ==
        "out-of-range");
  CHECK(checkLir("object o { field n: 0..1 } initially o.n = 1 query q = AG o.n = 1").codes() == "no-initial-state");
}

TEST_CASE("an assumption prunes runs without making deadlocks") {
  const std::string model = R"(object o { location a final location b location c }
    rule good { o: a -> b emit good } rule bad { o: a -> c emit bad }
    query d = deadlock_free query safe = AG not o at c query goal = EF o at c query live = AF o at b )";
  CHECK(checkLir(model).failures() == "d safe live");
  CHECK(checkLir(model + "monitor m { states x, y exclude y x -> y on bad }").failures() == "goal live?");
}

TEST_CASE("a monitor's parameters are shown with its trace") {
  const Checked checked = checkLir(R"(class Door {} object front: Door object back: Door
    rule open(d: Door) { emit open(d) } rule lock { emit lock(back) }
    monitor m(d: Door) { states free, locked, bad never bad free -> locked on lock(d) locked -> bad on open(d) }
    query q = monitor m)");
  CHECK(checked.events("q") == "lock(back) open(back)");
  CHECK(checked.of("q", "start.d") == "back");
}

TEST_CASE("vacuity is warned of, but not where making a part false asks for less") {
  const std::string model = "object o { field p: bool field q: bool } rule r { do o.q := true } ";
  CHECK(checkLir(model + "query x = AG (o.p -> AF o.q)").codes() == "vacuous");
  CHECK(checkLir(model + "query x = AG (not o.p -> AF o.q)").codes().empty());
  CHECK(checkLir(model + "query x = not AG (o.q -> o.p)").codes().empty());
  CHECK(checkLir(model + "monitor m { states a, b, c never c a -> b on e b -> c on e } query x = monitor m").codes() ==
        "vacuous");
}

TEST_CASE("an approximate rule proves invariants and nothing else") {
  const Checked checked = checkLir(R"(object o { location a location b location c }
    rule r { approximate "it may be blocked" o: a -> b }
    query never_c = AG not o at c query never_b = AG not o at b query reach_b = EF o at b query reach_c = EF o at c
    query must_b = AF o at b query d = deadlock_free)");
  CHECK(checked.failures() == "never_b? reach_b? reach_c must_b? d?");
  CHECK(contains(checked.of("never_b", "reason"), "it may be blocked"));
}

TEST_CASE("a guess that only seems to keep a model moving hides no deadlock") {
  const std::string start =
      "object o { location a location b final location c field n: integer } query d = deadlock_free "
      "rule take(v: integer) { o: a -> b do o.n := v } rule some { o: b -> c when o.n * o.n != 1369 } ";
  CHECK(checkLir(start).verdict("d") != "holds");
  CHECK(checkLir(start + "rule rest { o: b -> c when o.n * o.n = 1369 }").verdict("d") == "holds");
}

TEST_CASE("a query that cannot be made finite leaves the others their verdicts") {
  CHECK(checkLir("object o { field m: integer field n: integer } rule r(v: integer) { do o.m := v do o.n := o.m } "
                 "query ordered = AG o.m <= o.n query small = AG o.m < 5 query fairly = EF o.n = 9 "
                 "query open = AG (o.m <= o.n or o.n <= o.m)")
            .failures() == "ordered small");
}

TEST_CASE("ISPL says where it is approximate, and what it leaves out") {
  const Scratch scratch;
  const Output output =
      runLowerc({"--emit=ispl", scratch.write("m.lir", R"(lir 1 model m object o { field m: integer field n: integer }
    rule r(v: integer) { do o.m := v do o.n := v * v } query positive = AG o.n >= 0 query ordered = AG o.m <= o.n)")});
  CHECK(output.status == 0);
  CHECK(contains(output.out, "\n-- approximate: "));
  CHECK(contains(output.out, "-- property: positive"));
  CHECK_FALSE(contains(output.out, "-- property: ordered"));
  CHECK(contains(output.err, "[approximation]"));
  CHECK(contains(output.err, "ISPL cannot state 'ordered'"));
  CHECK(contains(runLowerc({"--emit=ispl", projectPath("tests/papers/session-kill.lir")}).out, "-- approximate: "));
}

TEST_CASE("ISPL is not called approximate for a bound that no run reaches") {
  const auto isMarked = [](const std::string& limit) {
    const Scratch scratch;
    const std::string model = R"(lir 1 model m object o { field n: 0..3 } query q = AG o.n < 3
      rule up { when o.n < 2 do o.n := o.n + 1 } rule full { bound "no more" when o.n = )";
    return contains(runLowerc({"--emit=ispl", scratch.write("m.lir", model + limit + " }")}).out, "-- approximate: ");
  };
  CHECK(isMarked("2"));
  CHECK_FALSE(isMarked("3"));
}

TEST_CASE("ISPL names are legal and distinct, and its size follows the model's") {
  const std::string awkward = runLowerc({"--emit=ispl", projectPath("tests/models/awkward-names.lir")}).out;
  CHECK(contains(awkward, "A_at : {Other_, pret_a_partir, u6CE8u6587};"));
  CHECK(contains(awkward, "A_Action : {gros, gros_2, end_, a_b, a_b_2, minus1, n1, blank, alive_2};"));
  CHECK(contains(awkward, "Groups_ = {Environment, K_, e, e_2};"));
  CHECK_FALSE(contains(awkward, "\n-- property: forged"));
  const Scratch scratch;
  CHECK(contains(runLowerc({"--emit=ispl", scratch.write("m.lir", manyConditionalAssignments())}).out,
                 "Semantics = SingleAssignment;"));
}

} // namespace
} // namespace lowerc::test
