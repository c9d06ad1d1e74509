// `lowerc run`: scenarios, the virtual clock, unknown values and random runs.
#include "backends/simulation/calendar.h"
#include "ir/core/source.h"
#include "tests/support/processes.h"

#include <set>

namespace lowerc::test {
namespace {

constexpr const char* buy = "send client.buy(body/amount = 7)\n";

Output play(const std::string& process, const std::string& scenario, const std::vector<std::string>& options = {}) {
  const Scratch scratch;
  scratch.write("shop.wsdl", ir::readBytes(projectPath("tests/models/shop.wsdl")));
  std::vector<std::string> arguments = {"run", scratch.write("shop.bpel", process),
                                        scratch.write("shop.scenario", scenario)};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return runLowerc(arguments);
}

/// The status, and then the last line of the report or the first error.
std::string outcomeOf(const Output& output) {
  const std::size_t start =
      output.status == 2 ? output.err.rfind('/', output.err.find(": error: ")) + 1 : output.out.rfind("\nThe run") + 1;
  const std::string& text = output.status == 2 ? output.err : output.out;
  return std::to_string(output.status) + " " + text.substr(start, text.find('\n', start) - start);
}

void expectOutcome(const Output& output, int status, const std::string& words) {
  INFO(output.out, output.err);
  CHECK(output.status == status);
  CHECK(contains(outcomeOf(output), words));
}

void passes(const std::string& activities, const std::string& scenario, const std::vector<std::string>& options = {}) {
  INFO(scenario);
  expectOutcome(play(shopProcess(activities), scenario, options), 0, "keeps to the scenario");
}

void stops(int status, const std::string& activities, const std::string& scenario, const std::string& words,
           const std::vector<std::string>& options = {}) {
  INFO(scenario);
  expectOutcome(play(shopProcess(activities), scenario, options), status, words);
}

std::string answers(const std::string& expression) {
  return assign(expression, "$receipt.text");
}

std::string replyIs(const std::string& value) {
  return "expect reply client.buy(text = " + value + ")\n";
}

std::string invoke(const std::string& operation) {
  return "<invoke partnerLink='bank' operation='" + operation + "' inputVariable='receipt'" +
         (operation == "log" ? "/>" : " outputVariable='receipt'/>");
}

std::string waitFor(const std::string& duration) {
  return "<wait><for>'" + duration + "'</for></wait>";
}

std::string confirmedWithin(const std::string& time) {
  return "<pick><onMessage partnerLink='client' operation='confirm' variable='receipt'><empty/></onMessage><onAlarm>" +
         time + answers("'late'") + "</onAlarm></pick>";
}

Output runLir(const std::string& declarations, const std::vector<std::string>& options = {}) {
  const Scratch scratch;
  std::vector<std::string> arguments = {"run", scratch.write("m.lir", "lir 1 model m " + declarations)};
  arguments.insert(arguments.end(), options.begin(), options.end());
  return runLowerc(arguments);
}

TEST_CASE("the loan scenario is met, and the JSON has a result for each expectation") {
  const Checked run(
      {"run", projectPath("examples/loan-approval/loan.bpel"), projectPath("examples/loan-approval/loan.scenario")});
  CHECK(run.status() == 0);
  CHECK(run["results"] == "6");
  CHECK(run.verdict("expect reply customer.request(accept = \"no\")") == "holds");
  CHECK(contains(run.events("run"), "clock(172800) answer(approve)"));
  CHECK(contains(ir::readBytes(projectPath("docs/run.md")),
                 ir::readBytes(projectPath("examples/loan-approval/loan.scenario"))));
}

TEST_CASE("replies are compared by value") {
  const std::string doubled = answers("$order.body/t:amount * 2");
  passes(doubled, buy + replyIs("14") + "expect end");
  passes(doubled, buy + replyIs("'14'"));
  passes(doubled, std::string(buy) + "expect reply client.buy(text > 13.5, text <= 14, text != 0)");
  stops(1, doubled, buy + replyIs("15"), "text is 14 when the process replies to client.buy at");
  stops(1, doubled, buy + replyIs("'14.0'"), "text is 14");
  stops(1, "", std::string(buy) + "expect reply client.buy(text > 0)", "text is \"ok\"");
  stops(1, "", buy + replyIs("'ok'") + replyIs("'ok'"), "never happens: the process ends");
  stops(1, "", std::string(buy) + "expect no reply client.buy", "instead, the process replies");
}

TEST_CASE("typed variables take every spelling of XML Schema") {
  const auto run = [](const std::string& type, const std::string& activities, const std::string& expected) {
    INFO(type, activities);
    const std::string process = replaceAll(shopProcess(activities), "xsd:int", "xsd:" + type);
    expectOutcome(play(process, buy + expected), 0, "keeps to the scenario");
  };
  run("int", assign("'+7'", "$n") + answers("$n + 1"), replyIs("8"));
  run("float", assign("'-1.5E+2'", "$n") + answers("$n + 1"), replyIs("-149"));
  run("boolean", assign("1", "$n") + answers("$n"), replyIs("'true'"));
  run("boolean", assign("' true '", "$n") + answers("string($n)"), replyIs("'true'"));

  const auto validating = [](const std::string& text) {
    return assign("concat(substring-before($order.body/t:amount, 7), '" + text + "')", "$n") +
           "<validate variables='n'/>";
  };
  using Texts = std::vector<std::pair<std::string, std::string>>;
  for (const auto& [type, text] : Texts{{"int", "007"},
                                        {"int", " +7 "},
                                        {"decimal", "+.5"},
                                        {"double", "1E3"},
                                        {"double", "-INF"},
                                        {"boolean", " 1"}}) {
    run(type, validating(text), "expect end");
  }
  for (const auto& [type, text] : Texts{{"int", "7.0"},
                                        {"int", "+3000000000"},
                                        {"int", "1+1"},
                                        {"decimal", "1E3"},
                                        {"double", "x"},
                                        {"boolean", "2"}}) {
    run(type, validating(text), "expect fault bpel:invalidVariables");
  }
}

TEST_CASE("XPath's functions give the values of its standard") {
  const std::string order = "send client.buy(body/amount = 7, body/price = -2.5, body/note = ' héllo  w ')\n";
  const std::vector<std::pair<std::string, std::string>> values = {
      {"substring('12345', 1.5, 2.6)", "234"},
      {"substring(#note, 3)", "éllo  w "},
      {"substring-before(#note, 'l')", " hé"},
      {"normalize-space(#note)", "héllo w"},
      {"translate(#note, 'lé ', 'L')", "hLLow"},
      {"concat(round(#price), floor(#price), ceiling(#price))", "-2-3-2"},
      {"round(#amount div 2)", "4"},
      {"-#amount mod 4", "-3"},
      {"number(#note)", "NaN"},
      {"#note != 1 and #amount != '07'", "true"}};
  for (const auto& [expression, value] : values) {
    passes(answers(replaceAll(expression, "#", "$order.body/t:")), order + replyIs("'" + value + "'"));
  }
}

TEST_CASE("a message with other correlation values is not taken") {
  const std::string correlation = "<correlations><correlation set='c' initiate='#'/></correlations>";
  const std::string wsdl = replaceAll(ir::readBytes(projectPath("tests/models/shop.wsdl")), "</definitions>", R"(
    <v:property xmlns:v="http://docs.oasis-open.org/wsbpel/2.0/varprop" name="key" type="xsd:string"/>
    <v:propertyAlias xmlns:v="http://docs.oasis-open.org/wsbpel/2.0/varprop" propertyName="t:key" messageType="t:Text"
        part="text"/></definitions>)");
  const Scratch scratch;
  scratch.write("shop.wsdl", wsdl);
  const std::string process = scratch.write(
      "shop.bpel", shopProcess("<scope><correlationSets><correlationSet name='c' properties='t:key'/></correlationSets>"
                               "<sequence><invoke partnerLink='bank' operation='log' inputVariable='receipt'>" +
                               replaceAll(correlation, "#", "yes") +
                               "</invoke><receive partnerLink='client' operation='confirm' variable='receipt'>" +
                               replaceAll(correlation, "#", "no") + "</receive></sequence></scope>"));
  const auto confirming = [&](const std::string& data) {
    const std::string scenario = std::string(buy) + "send client.confirm" + data + "\n" + replyIs("'ok'");
    return runLowerc({"run", process, scratch.write("shop.scenario", scenario)});
  };
  expectOutcome(confirming("(text = 'ok')"), 0, "keeps to");
  expectOutcome(confirming(""), 0, "keeps to");
  expectOutcome(confirming("(text = 'other')"), 1, "wants one with text = \"ok\"");
}

TEST_CASE("a mismatch is an error at its line, and later expectations are not decided") {
  const Output output = play(shopProcess(""), buy + replyIs("1") + "expect end");
  CHECK(contains(output.err, "shop.scenario:2:1: error: instead, text is \"ok\""));
  CHECK(contains(output.out, "not met    expect reply client.buy(text = 1)\nundecided  expect end"));
}

TEST_CASE("what is optional is left out unless it is mentioned") {
  const std::string counts = answers("concat(count($order.body/t:note), count($order.body/t:item[3]), "
                                     "count($order.body/t:cash), count($order.body/@rush))");
  passes(counts, "send client.buy(body/card = 'x')\n" + replyIs("'0000'"));
  passes(counts,
         "send client.buy(\n  body/note = ''\n  body/item[3] present,\n  body/cash = 1, body/@rush = false,\n)\n" +
             replyIs("'1111'"));
  stops(3, answers("concat(count($order.body/t:card), count($order.body/t:cash))"), buy + replyIs("'10'"),
        "the scenario gives no value for 'body choice'");
  stops(1, answers("$order.body/t:note"), buy, "bpel:selectionFailure leaves the process");
}

TEST_CASE("a message must keep to its schema") {
  stops(2, "", "send client.buy(body/size = 'XL')", "1:17: error: the schema does not allow \"XL\" for 'body/size'");
  stops(2, "", "send client.buy(body/stars = 6)", "does not allow 6");
  stops(2, "", "send client.buy(body/amount = 1.5)", "does not allow 1.5");
  stops(2, "", "send client.buy(body/amount absent)", "'body/amount' to be absent");
  stops(2, "", "send client.buy(body/card = 1, body/cash = 2)", "all of these in one message");
  stops(2, "", "send client.buy(body = 1)", "holds elements, not text");
}

TEST_CASE("names that are wrong get a place and a hint") {
  stops(2, "", "send client.by", "1:6: error: unknown operation 'client.by'; did you mean 'client.buy'?");
  stops(2, "", "send client.buy(body/amont = 1)",
        "1:17: error: unknown part or element 'body/amont'; did you mean "
        "'body/amount'?");
  stops(2, "", "\nexpct end", "2:1: error: unknown statement 'expct'; did you mean 'expect'?");
  stops(2, "", "expect invoke client.buy", "use 'send' and 'expect reply'");
  stops(2, invoke("charge"), "answer bank.charge fault decline", "did you mean 'declined'?");
  stops(2, invoke("charge"), "answer bank.charge(text = $txt)", "did you mean 'text'?");
  stops(2, invoke("log"), "answer bank.log", "is one-way");
}

TEST_CASE("malformed scenarios are refused") {
  stops(2, "", "scenario 2\nnew words", "version 1");
  stops(2, "", "wait 5 weeks", "unknown unit 'weeks'");
  stops(2, "", "wait -5s", "backwards");
  stops(2, "", "wait 1s\nclock '2020-01-01'", "the clock is set once");
  stops(2, "", "clock '2021-02-29'", "no date and time");
  stops(2, "", "send client.buy(body/amount > 1)", "write '='");
  stops(2, "", "send client.buy(body/amount = 1, body/amount = 2)", "given twice");
  stops(2, "", "send client.buy(body/amount = $text)", "only an answer");
  stops(2, "", "expect reply client.buy(text < 'a')", "only numbers");
  stops(2, "", "expect end expect end", "1:12: error: unexpected 'expect'");
}

TEST_CASE("what a run would not use is refused") {
  const std::string loan = projectPath("examples/loan-approval/loan");
  CHECK(contains(runLowerc({"run", loan + ".bpel", loan + ".props"}).err, "checks no properties"));
  CHECK(contains(runLowerc({"run", loan + ".bpel", "--passes=slice"}).err, "runs no passes"));
  CHECK(contains(runLowerc({"run", loan + ".bpel", loan + ".scenario", loan + ".scenario"}).err, "only one scenario"));
  CHECK(contains(runLowerc({"check", loan + ".bpel", loan + ".scenario"}).err, "belongs to 'lowerc run'"));
}

TEST_CASE("partners answer one call, or every call that fits") {
  const std::string twice = invoke("ask") + answers("concat($receipt.text, '!')") + invoke("ask");
  passes(twice, std::string(buy) + "expect invoke bank.ask(text = 'ok')\nanswer bank.ask(text = 'a')\n" +
                    "expect invoke bank.ask(text = 'a!')\nexpect no invoke bank.ask\nanswer bank.ask(text = 'b')\n" +
                    replyIs("'b'"));
  passes(twice, "whenever bank.ask(text = 'ok') answer (text = 'first')\nwhenever bank.ask answer (text = $text)\n" +
                    std::string(buy) + replyIs("'first!'"));
  stops(1, twice, buy + replyIs("'ok'"), "the process waits for an answer to bank.ask");
  stops(1, twice, "answer bank.ask", "no call to answer: the process waits for client.buy");
  stops(1, "", std::string(buy) + buy, "never taken: the process ends");
}

TEST_CASE("faults and exits") {
  const std::string declined = std::string(buy) + "answer bank.charge fault declined(code = 51)\n";
  passes(invoke("charge"), declined + "expect fault declined carrying 51\nexpect no reply client.buy");
  stops(1, invoke("charge"), declined + "expect fault declined carrying 52", "its data is 51");
  stops(1, invoke("charge"), declined + "expect fault declined carrying nothing", "it carries data");
  stops(1, invoke("charge"), declined + "expect end", "instead, the fault declined leaves the process");
  stops(1, invoke("charge"), declined, "which the scenario does not expect");
  passes(invoke("ask"), std::string(buy) + "answer bank.ask fault undeclared\nexpect fault undeclared carrying nothing",
         {"--partners=unreliable"});
  passes("<exit/>", std::string(buy) + "expect exit");
  stops(1, "<exit/>", std::string(buy) + "expect no end", "instead, the process exits");
  stops(1, "<exit/>", std::string(buy) + "expect exit\nexpect end", "never happens");
}

TEST_CASE("a fault reply is told from a normal one") {
  const std::string process = shopProcess(
      invoke("charge"), "<catch faultName='t:declined' faultVariable='why' faultMessageType='t:Code'><reply "
                        "partnerLink='client' operation='buy' variable='why' faultName='t:soldOut'/></catch>");
  const std::string declined = std::string(buy) + "answer bank.charge fault declined(code = 51)\n";
  expectOutcome(play(process, declined + "expect reply client.buy fault soldOut(code = 51)"), 0, "keeps to");
  expectOutcome(play(process, declined + "expect reply client.buy"), 1, "with the fault soldOut");
  expectOutcome(play(process, declined + "expect no reply client.buy"), 1, "with the fault soldOut");
}

TEST_CASE("alarms fire when the virtual clock reaches them") {
  const std::string inAnHour = confirmedWithin("<for>'PT1H'</for>");
  passes(inAnHour, std::string(buy) + "wait 59min\nsend client.confirm(text = 'early')\n" + replyIs("'early'"));
  passes(inAnHour, std::string(buy) + "expect no reply client.buy within 3599.9s\n" + replyIs("'late'"));
  stops(1, inAnHour, std::string(buy) + "wait 1h\nsend client.confirm(text = 'early')", "never taken");
  stops(1, inAnHour, std::string(buy) + "expect reply client.buy within 59min", "not happen in time");

  const std::string byNoon = confirmedWithin("<until>'2030-05-01T12:00:00+02:00'</until>");
  passes(byNoon, "clock '2030-05-01T09:00:00Z'\n" + std::string(buy) +
                     "expect no reply client.buy within 59min\nexpect reply client.buy within 1min");
  passes(byNoon, "clock '2031-01-01'\n" + std::string(buy) + "expect reply client.buy within 0s");

  passes("<flow><sequence>" + waitFor("PT2S") + answers("concat($receipt.text, 2)") + "</sequence><sequence>" +
             waitFor("PT1S") + answers("concat($receipt.text, 1)") + "</sequence></flow>",
         buy + replyIs("'ok12'"));
}

TEST_CASE("a repeating alarm reaches the bound on handlers only when one more is due") {
  const auto ticking = [](const std::string& work) {
    return "<scope><eventHandlers><onAlarm><repeatEvery>'PT10S'</repeatEvery><scope><sequence>" + waitFor(work) +
           answers("concat($receipt.text, '.')") + "</sequence></scope></onAlarm></eventHandlers>" + waitFor("PT45S") +
           "</scope>";
  };
  passes(ticking("PT15S"), buy + replyIs("'ok....'"));
  stops(3, ticking("PT25S"), buy + replyIs("'ok....'"), "--bound handlers=2");
  passes(ticking("PT25S"), buy + replyIs("'ok....'"), {"--bound", "handlers=3"});
}

TEST_CASE("further instances have links of their own") {
  passes(answers("$order.body/t:amount"),
         std::string(buy) + "send shop#2.client.buy(body/amount = 8)\nexpect reply shop#2.client.buy(text = 8)\n" +
             replyIs("7") + "expect end\nexpect end",
         {"--bound", "instances=2"});
}

TEST_CASE("durations are added as XML Schema says") {
  const auto sum = [](const char* moment, const char* duration) {
    return backends::dueTime(backends::readMoment(moment).value_or(0), duration);
  };
  CHECK(backends::readMoment("1970-01-02T00:00:01.5Z") == ir::Number::parse("86401.5"));
  CHECK(sum("2000-01-12T12:13:14Z", "P1Y3M5DT7H10M3.3S") == backends::readMoment("2001-04-17T19:23:17.3Z"));
  CHECK(sum("2000-01-31", "P1M") == backends::readMoment("2000-02-29"));
  CHECK(sum("2000-01-12", "-P3M") == backends::readMoment("1999-10-12"));
  CHECK(sum("1969-12-31T23:00:00", "P2M") == backends::readMoment("1970-02-28T18:00:00-05:00"));
  for (const char* wrong : {"P", "PT", "P1S", "1D", "P99999Y", "2000-13-01"}) {
    CHECK_FALSE(sum("2000-01-01", wrong));
  }
}

TEST_CASE("what rests on an unknown value is undecided, whichever value is expected") {
  const std::string guessed = assign("t:mystery()", "$s");
  for (const char* value : {"''", "'x'"}) {
    stops(3, guessed + answers("$s"), buy + replyIs(value), "mystery");
  }
  stops(3, guessed + when("$s = 'x'"), buy + replyIs("'ok'"), "mystery");
  stops(3, guessed + answers("$s"), std::string(buy) + "expect no reply client.buy(text = 'x')", "mystery");
  stops(3, guessed + "<wait><for>$s</for></wait>", buy + replyIs("'ok'"), "mystery");
  stops(3, guessed + answers("$s") + invoke("ask"), "whenever bank.ask(text = 'x') answer\n" + std::string(buy),
        "mystery");
  stops(3, guessed + answers("$s") + invoke("ask"),
        "whenever bank.ask answer (text = $text)\n" + std::string(buy) + replyIs("''"), "mystery");
  stops(3, when("$order.body/t:limit > 3"), buy, "the scenario gives no value for 'body/limit'");
  CHECK(contains(play(shopProcess(guessed + answers("$s")), buy + replyIs("1")).out, "receipt.text = (unknown)"));
  stops(3, "<throw faultName='t:oops' faultVariable='order'/>", std::string(buy) + "expect fault oops carrying ''",
        "the scenario gives no value");
}

TEST_CASE("an unknown value that decides nothing does no harm") {
  const std::string guessed = assign("t:mystery()", "$s");
  passes(guessed + answers("$s") + answers("'known'"), buy + replyIs("'known'"));
  passes(guessed + when("$order.body/t:amount = 7 or $s = 'x'", answers("'taken'")), buy + replyIs("'taken'"));
  stops(1, guessed + answers("$s") + invoke("log") + answers("1"),
        std::string(buy) + "expect invoke bank.log(text = 'x')\n" + replyIs("2"), "text is 1");
}

TEST_CASE("a run that does not end is undecided, and a busy branch starves no other") {
  const std::string spin = "<while><condition>$receipt.text = 'ok'</condition><empty/></while>";
  stops(3, spin, buy, "longer than 50 steps", {"--steps", "50"});
  passes("<flow>" + spin + answers("'done'") + "</flow>", buy + replyIs("'done'"));
}

TEST_CASE("a seed gives another order of concurrent steps") {
  const std::string process = shopProcess("<flow>" + answers("'a'") + answers("'b'") + "</flow>");
  std::set<int> statuses;
  for (int seed = 0; seed < 12; ++seed) {
    statuses.insert(play(process, buy + replyIs("'a'"), {"--seed", std::to_string(seed)}).status);
  }
  CHECK(statuses == std::set{0, 1});
}

TEST_CASE("random runs repeat with their seed, and between them take each way") {
  const std::string loan = projectPath("examples/loan-approval/loan.bpel");
  std::string all;
  for (int seed = 0; seed < 20; ++seed) {
    const Output output = runLowerc({"run", loan, "--seed", std::to_string(seed)});
    CHECK(output.status == 0);
    CHECK(output.out == runLowerc({"run", loan, "--seed", std::to_string(seed)}).out);
    all += output.out;
  }
  for (const char* step : {"answer(check)", "answer(approve)", "reply(request, unableToHandleRequest)"}) {
    CHECK(contains(all, step));
  }
}

TEST_CASE("any model runs at random") {
  const std::string object = "object o { location a final location b field n: integer } ";
  expectOutcome(runLir(object + "rule r(v: integer) { o: a -> b when v > 1000 and v < 1002 do o.n := v }"), 0, "ended");
  expectOutcome(runLir(object + "rule r { o: a -> b when o.n = 1 }"), 0, "stuck");
  expectOutcome(runLir(object + "rule r(v: integer) { o: a -> b when v * v = 1369 }"), 0, "ended");
  expectOutcome(runLir(object + "rule r(v: integer) { o: a -> b when v * v = 1370 }"), 3, "no values were found");
  expectOutcome(runLir(object + "rule r { approximate \"a guess\" o: a -> b }"), 3, "a guess");
  expectOutcome(runLir(object + "rule r { bound \"no more room\" }"), 3, "no more room");
  expectOutcome(runLir(object + "rule r { do o.n := o.n + 1 }"), 3, "longer than 1000 steps");
  expectOutcome(runLir("object o { location a final location b field x: 0..999 = any field y: integer = any } "
                       "initially o.x = 731 and o.y = -42 rule r { o: a -> b when o.x + o.y = 689 }"),
                0, "ended");
  expectOutcome(runLir("class C { location made final location used } object o { location a final location b } "
                       "rule make { o: a -> b do new c: C emit made(c) } rule use(c: C) { c: made -> used }"),
                0, "ended");
}

} // namespace
} // namespace lowerc::test
