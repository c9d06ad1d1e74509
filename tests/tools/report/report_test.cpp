// Bounds, findings and their causes, on small models in the IR.
#include "tests/support/program.h"

#include <llvm/ADT/StringRef.h>

namespace lowerc::test {
namespace {

std::string textOf(const std::string& declarations) {
  const Scratch scratch;
  return runLowerc({"check", scratch.write("m.lir", "lir 1 model m\n" + declarations)}).out;
}

/// The messages of a property's findings or suspects, with bars between.
std::string sites(const Checked& checked, const std::string& property, const std::string& list = "findings") {
  std::string messages;
  for (int index = 0; index < std::stoi("0" + checked.of(property, list)); ++index) {
    messages += (index > 0 ? "|" : "") + checked.of(property, list + "." + std::to_string(index) + ".message");
  }
  return messages;
}

constexpr const char* forbidsBad =
    " monitor m { states fine, seen never seen fine -> seen on bad } query q = monitor m ";

constexpr const char* counter = R"(object o { location a field n: 0..3 } rule step { when o.n < 2 do o.n := o.n + 1 }
  rule full { bound "raise --bound queue=2" when o.n = LIMIT } )";

TEST_CASE("a reached bound leaves only what a longer run cannot change") {
  const std::string queries = std::string(forbidsBad) + R"(query safe = AG o.n < 3 query unsafe = AG o.n < 2
    query near = EF o.n = 2 query far = EF o.n = 3 query must = AF o.n = 3 query back = AG EF o.n = 2 query d = deadlock_free)";
  const Checked reached = checkLir(replaceAll(counter, "LIMIT", "2") + queries);
  CHECK(reached.verdicts() == std::vector<std::string>{"bounded", "bounded", "violated", "holds", "bounded", "bounded",
                                                       "bounded", "bounded"});
  CHECK(contains(reached.of("safe", "reason"), "m.lir:4:3, raise --bound queue=2"));
  CHECK(reached.of("far", "unreached.0.goal") == "o.n = 3");
  CHECK(checkLir(replaceAll(counter, "LIMIT", "3") + queries).failures() == "unsafe far must d");
}

TEST_CASE("a property that is checked alone still sees the bound") {
  const Checked checked = checkLir(replaceAll(counter, "LIMIT", "2") + forbidsBad);
  CHECK(checked.verdict("q") == "bounded");
  CHECK(checked.status() == 3);
}

TEST_CASE("a deadlock away from the bound is a violation") {
  const Checked checked = checkLir(R"(object o { location a location b location c }
    rule left { o: a -> b } rule right { o: a -> c } rule full { bound "why" when o at b } query d = deadlock_free)");
  CHECK(checked.events("d") == "right");
}

TEST_CASE("progress that is proved on an approximation is bounded too") {
  CHECK(checkLir(R"(object o { location a location b location c field n: integer } query d = deadlock_free
    rule take(v: integer) { o: a -> b do o.n := v } rule some { o: b -> c when o.n * o.n != 4 }
    rule rest { o: b -> c when o.n * o.n = 4 } rule full { bound "why" when o at c })")
            .verdict("d") == "bounded");
}

TEST_CASE("every site is listed once, with a trace of its own") {
  const Checked checked = checkLir(std::string(R"(object o { location a location b location c location d }
    rule first(v: 0..3) { o: a -> b emit bad("early") } rule other { o: a -> c emit fine }
    rule second { o: c -> b emit bad("late") } rule unreached { o: d -> b emit bad("never") })") +
                                   forbidsBad);
  CHECK(sites(checked, "q") == "bad(early)|bad(late)");
  CHECK(checked.events("q") == "bad(early)");
  CHECK(checked.of("q", "findings.1.trace") == "2");
  CHECK(checked.of("q", "findings.1.line") == "5");
  CHECK(checked.of("q", "may_have_more") == "false");
}

TEST_CASE("a site that rests on an approximation is a suspect, and no violation") {
  const std::string guessed = std::string(forbidsBad) + R"(object o { location a location b location c }
    rule guess { approximate "it may be blocked" o: a -> b } rule then_bad { o: b -> c emit bad("guessed") } )";
  const Checked alone = checkLir(guessed);
  CHECK(alone.verdict("q") == "unknown");
  CHECK(sites(alone, "q", "suspects") == "bad(guessed)");
  const Checked both = checkLir(guessed + "rule real { o: a -> c emit bad(\"real\") }");
  CHECK(sites(both, "q") == "bad(real)");
  CHECK(contains(both.of("q", "suspects.0.reason"), "it may be blocked"));
  CHECK(sites(checkLir(guessed + "rule detour { o: a -> b }"), "q") == "bad(guessed)");
}

TEST_CASE("boundary inputs settle what the abstraction has to guess") {
  const std::string model =
      R"(object o { location a location b location c location d field m: integer field n: integer }
    rule take(v: integer) { o: a -> b do o.m := v } rule add { o: b -> c do o.n := o.m + o.m + 1 }
    rule hit { o: c -> d when o.n = WANTED and o.m > 499 emit bad } query goal = EF o at d )" +
      std::string(forbidsBad);
  const Checked odd = checkLir(replaceAll(model, "WANTED", "1001"), {"--engine=explicit"});
  CHECK(odd.failures() == "q");
  CHECK(odd.of("q", "trace.0.choices.v") == "500");
  const Checked even = checkLir(replaceAll(model, "WANTED", "1000"), {"--engine=explicit"});
  CHECK(checkLir(replaceAll(model, "WANTED", "1000")).failures() == "goal");
  CHECK(even.failures() == "goal? q?");
  CHECK(even.of("goal", "unreached.0.goal") == "o at d");
}

TEST_CASE("a few real runs are followed before a solver is asked") {
  const Checked checked = checkLir(R"(object o { field n: integer field rounds: 0..3 }
    rule shift { when o.rounds < 3 do o.n := o.n * 10 + 1 do o.rounds := o.rounds + 1 }
    query q = AG o.n >= 0)");
  CHECK(checked.verdict("q") == "holds");
  CHECK(checked.of("q", "engine") == "concrete");
}

TEST_CASE("a pattern gives boundary inputs too") {
  const Checked checked = checkLir(R"(object o { location a location b location c field s: string }
    rule take(v: string) { o: a -> b do o.s := v }
    rule hit { o: b -> c when matches(o.s, "[[:space:]]*[A-Z]{2,}-(x|y)[^]0-9]+\\.(z)?") emit bad })" +
                                   std::string(forbidsBad));
  CHECK(checked.of("q", "trace.0.choices.v") == "AA-xa.");
}

TEST_CASE("an unknown value casts doubt only on the findings that it decides") {
  const std::string model = std::string(forbidsBad) + R"(
    object o { location a location b location c location d field x: 0..1 field y: 0..1 field known: bool }
    rule guess(v: 0..1 approximate "it is not computed") { o: a -> b do o.x := v }
    rule copy { o: b -> c do o.y := o.x do o.x := 1 }
    rule decided { o: c -> d when o.y = 1 emit bad("copied") }
    rule overwritten { o: c -> d when o.x = 1 emit bad("overwritten") }
    rule regardless { o: c -> d when o.y = 1 or not o.known emit bad("regardless") }
    rule carried { o: c -> d emit bad("carried", o.y) })";
  const Checked checked = checkLir(model);
  CHECK(sites(checked, "q") == "bad(overwritten)|bad(regardless)");
  CHECK(sites(checked, "q", "suspects") == "bad(copied)|bad(carried, _)");
}

TEST_CASE("a goal that is lost is shown by a run that halts, which no bound elsewhere can undo") {
  const std::string model = R"(object o { location a location b location c location d location e }
    rule away { o: a -> b } rule on_ { o: b -> c } rule home { o: a -> d } rule round { o: d -> a }
    rule full { bound "why" when o at d } query q = AG EF o at a )";
  const Checked checked = checkLir(model);
  CHECK(checked.events("q") == "away on_");
  CHECK(checked.of("q", "loop_start") == "2");
  CHECK(checkLir(model + "rule more { bound \"why\" when o at c }").verdict("q") == "bounded");
}

TEST_CASE("a concrete search that meets every run is a proof") {
  const Checked checked = checkLir(R"(object o { field m: integer field n: integer }
    rule tick { when o.m < 3000 do o.m := o.m + 1 do o.n := o.n + 2 } query q = AG o.n = o.m + o.m)",
                                   {"--engine=explicit"});
  CHECK(checked.verdict("q") == "holds");
  CHECK(checked.of("q", "engine") == "concrete");
}

constexpr const char* faults = R"(object o { location a location b location c location d location e }
rule copy { o: a -> b emit fault("bpel:selectionFailure", "a standard fault"), unhandled("bpel:selectionFailure", "a standard fault") }
rule ask { o: a -> c emit fault("declined", "from the partner") }
rule abort { o: b -> d emit unanswered("buy") }
rule forget { o: c -> e emit unanswered("buy") }
monitor r { states fine, seen never seen fine -> seen on unanswered } query replies = monitor r
monitor s { states fine, seen never seen fine -> seen on fault("bpel:selectionFailure") } query selects = monitor s
monitor u { states fine, seen never seen fine -> seen on unhandled } query handles = monitor u)";

TEST_CASE("the text puts consequences under their cause, and keeps what has another") {
  const std::string text = textOf(faults);
  INFO(text);
  CHECK(
      text.starts_with("violated  replies  (2 findings)\nviolated  selects\nviolated  handles  (as a consequence)\n"));
  CHECK(contains(text, "replies is violated at m.lir:6:1, in forget:\n  the request 'buy' is never answered\n"
                       "  after declined is raised (from the partner) at m.lir:4:1\n"));
  CHECK(contains(text,
                 "selects is violated at m.lir:3:1, in copy:\n  bpel:selectionFailure is raised (a standard fault)\n"));
  CHECK(contains(text, "  As a consequence:\n    handles: nothing handles it\n"
                       "    replies: the request 'buy' is never answered  (m.lir:5:1)\n"));
  CHECK_FALSE(contains(text, "handles is violated"));
}

TEST_CASE("the faults that lead to one handler without a reply are one finding") {
  const std::string text = textOf(R"(object o { location a location b location failed location caught location other
  location ended location done }
rule first { o: a -> failed emit fault("f", "from the first") } rule onward { o: a -> b }
rule second { o: b -> failed emit fault("f", "from the second") }
rule third { o: b -> other emit fault("g", "from the third") }
rule handler { o: failed -> ended emit catch("f") }
rule another { o: other -> ended emit catch("g") }
rule owes { o: ended -> done emit unanswered("buy") }
monitor r { states fine, seen never seen fine -> seen on unanswered } query replies = monitor r)");
  INFO(text);
  CHECK(llvm::StringRef(text).count("replies is violated") == 2);
  CHECK(contains(text, "replies: also after f is raised (from the second)"));
}

TEST_CASE("one cause of a missing reply does not hide another") {
  const Checked checked = checkLir(R"(object o { location a location b location c location ended location done }
    rule fail { o: a -> ended emit unhandled("f", "thrown on purpose") }
    rule onward { o: a -> b } rule quit { o: b -> ended emit exit("Quit") }
    rule further { o: b -> c } rule finish { o: c -> ended }
    rule owes { o: ended -> done emit unanswered("buy") }
    monitor r { states fine, seen never seen fine -> seen on unanswered } query q = monitor r)");
  CHECK(checked.of("q", "findings") == "3");
  CHECK(checked.of("q", "findings.0.cause.event") == "unhandled");
  CHECK(checked.of("q", "findings.1.cause.event") == "exit");
  CHECK(checked.of("q", "findings.2.cause.event").empty());
  CHECK(checked.of("q", "may_have_more") == "false");
}

TEST_CASE("a consequence stands by itself when its cause is not asked about") {
  const Checked checked = checkLir(faults, {"--property", "replies"});
  CHECK(checked.of("replies", "findings") == "2");
  CHECK(checked.of("replies", "findings.0.cause.args.0") == "bpel:selectionFailure");
}

TEST_CASE("a deadlock says where each object stands, and dead goals are listed from the outside") {
  const std::string text = textOf(R"(outline { flow all { receive wait sequence later { empty inner } } }
    object o { location a in wait location b location c }
    predicate `later starts` in later = o at b predicate `inner starts` in inner = o at c
    query d = deadlock_free query live = EF `later starts` and EF `inner starts`)");
  INFO(text);
  CHECK(contains(text, "  Control is then at:\n    all/wait"));
  CHECK(contains(text, "  In no run: later starts, nor the 1 within it"));
  CHECK_FALSE(contains(text, "inner starts"));
}

} // namespace
} // namespace lowerc::test
