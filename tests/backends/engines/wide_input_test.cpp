// Rules whose parameters have too many combinations to enumerate, such as a partner's message with many fields.
#include "tests/support/processes.h"
#include "tests/support/round_trip.h"

#include <random>

namespace lowerc::test::wide_input {
namespace {

constexpr int width = 40;

/// The pattern once for each number below `count`, which stands for every `#`.
std::string repeated(const std::string& pattern, int count = width) {
  std::string text;
  for (int index = 0; index < count; ++index) {
    text += replaceAll(pattern, "#", std::to_string(index)) + "\n";
  }
  return text;
}

/// Takes `$in`, whose document has these particles, copies it to `$out`, does the activities and replies.
std::string writeProcess(const Scratch& scratch, const std::string& particles, const std::string& activities) {
  scratch.write("p.wsdl", R"(<definitions targetNamespace="urn:t" xmlns="http://schemas.xmlsoap.org/wsdl/"
    xmlns:t="urn:t" xmlns:plnk="http://docs.oasis-open.org/wsbpel/2.0/plnktype"
    xmlns:xsd="http://www.w3.org/2001/XMLSchema"><types><xsd:schema targetNamespace="urn:t">
    <xsd:element name="doc"><xsd:complexType><xsd:sequence>)" +
                              particles + R"(</xsd:sequence></xsd:complexType></xsd:element></xsd:schema></types>
    <message name="Doc"><part name="body" element="t:doc"/></message>
    <portType name="Port"><operation name="op"><input message="t:Doc"/><output message="t:Doc"/></operation></portType>
    <plnk:partnerLinkType name="Link"><plnk:role name="role" portType="t:Port"/></plnk:partnerLinkType></definitions>)");
  return scratch.write("p.bpel", R"(<process name="p" targetNamespace="urn:p" xmlns:t="urn:t"
    xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable">
    <import namespace="urn:t" location="p.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>
    <partnerLinks><partnerLink name="client" partnerLinkType="t:Link" myRole="role"/>
    <partnerLink name="service" partnerLinkType="t:Link" partnerRole="role"/></partnerLinks>
    <variables><variable name="in" messageType="t:Doc"/><variable name="out" messageType="t:Doc"/></variables>
    <sequence><receive partnerLink="client" operation="op" variable="in" createInstance="yes"/>
    <assign><copy><from variable="in"/><to variable="out"/></copy></assign>)" +
                                     activities + R"(<reply partnerLink="client" operation="op" variable="out"/>
    </sequence></process>)");
}

const char* const number = "<xsd:element name='f#' type='xsd:int'/>";
const char* const optionalNumber = "<xsd:element name='f#' type='xsd:int' minOccurs='0'/>";
const char* const call = "<invoke partnerLink='service' operation='op' inputVariable='in' outputVariable='out'/>";

std::string isBig(const std::string& variable, const std::string& activity = "<empty/>") {
  return when("$" + variable + ".body/f# > 100", activity);
}

Checked checkWide(const std::string& particles, const std::string& activities) {
  const Scratch scratch;
  return Checked({"check", writeProcess(scratch, particles, activities)});
}

TEST_CASE("conditions on many fields are decided, wherever they stand") {
  for (const std::string& activities :
       {repeated(isBig("in")), repeated(isBig("in")) + repeated(isBig("out")), call + repeated(isBig("out")),
        "<flow>" + repeated(isBig("in")) + "</flow>", repeated(isBig("in", call)) + repeated(isBig("in")),
        when(repeated("$in.body/f# > 100 or") + "false()")}) {
    INFO(activities);
    CHECK(checkWide(repeated(number), activities).failures() == "");
  }
}

TEST_CASE("a wide message keeps each field's value from one test to the next") {
  const Checked checked = checkWide(repeated(number), repeated(isBig("in", when("$out.body/f# &lt; 5"))));
  CHECK(checked.failures() == "no-dead-activity");
}

TEST_CASE("each optional field that is copied without a test is a finding") {
  const std::string copy = "<copy><from>$in.body/f#</from><to>$out.body/f#</to></copy>";
  const Checked checked = checkWide(repeated(optionalNumber), "<assign>" + repeated(copy) + "</assign>");
  CHECK(checked.of("no-selection-failure", "findings") == std::to_string(width));
  CHECK(
      checkWide(repeated(optionalNumber), repeated(when("$in.body/f#", "<assign>" + copy + "</assign>"))).failures() ==
      "");
}

TEST_CASE("sections and choices of a wide message are decided") {
  const std::string section = "<xsd:element name='s#' minOccurs='0'><xsd:complexType><xsd:choice>"
                              "<xsd:element name='a' type='xsd:int'/><xsd:element name='b' type='xsd:int'/>"
                              "</xsd:choice></xsd:complexType></xsd:element>";
  const std::string either = when("$in.body/s#/a", assign("$in.body/s#/a", "$out.body/s#/a"));
  CHECK(checkWide(repeated(section), repeated(either + when("$in.body/s#/b > 5"))).failures() == "");
  CHECK(checkWide(repeated(section), repeated(when("$in.body/s#/a and $out.body/s#/b"))).failures() ==
        "no-dead-activity");
}

TEST_CASE("a fault behind many branches of unequal length has a trace that replays") {
  const Scratch scratch;
  const std::string process = writeProcess(scratch, repeated(number, 2 * width),
                                           repeated(isBig("in", "<sequence><empty/><empty/></sequence>"), 2 * width) +
                                               repeated(isBig("out"), 2 * width) + "<exit/>");
  const Checked checked({"check", process, "-O0", "--property", "no-missing-reply"});
  CHECK(checked.verdict("no-missing-reply") == "violated");
  CHECK(std::stoi(checked.of("no-missing-reply", "trace")) > 4 * width);
}

TEST_CASE("what must happen is decided behind many branches of unequal length") {
  const Scratch scratch;
  const std::string process = writeProcess(scratch, repeated(number),
                                           repeated(isBig("in", call)) + repeated(isBig("in", "<empty name='E#'/>")));
  const std::string properties = scratch.write("p.props", R"(
    property replies: AF reply(op)
    property calls: AF invoke(op)
    property answers: G (invoke(op) -> F reply(op))
    property third: G (invoke(op) -> F completed(E3))
    property same: AG (completed(E3) -> $out.body/f3 > 100))");
  CHECK(Checked({"check", process, properties}).failures() == "calls third same");
}

TEST_CASE("the ISPL for a wide message is exact, and grows with its width") {
  const Scratch scratch;
  const auto emitted = [&](int count) {
    return runLowerc({"--emit=ispl", writeProcess(scratch, repeated(number, count), repeated(isBig("in"), count))}).out;
  };
  const std::string narrower = emitted(width / 2);
  const std::string wider = emitted(width);
  CHECK(!contains(wider, "-- approximate:"));
  CHECK(wider.size() < narrower.size() * 5 / 2);
  CHECK(requireRoundTrip({scratch.path("p.bpel")}) == 8);
}

void requireSameStatesEverywhere(const std::string& file) {
  const Checked enumerated({"check", file, "-O0", "--engine=explicit"});
  const Checked chosen({"check", file, "-O0"});
  REQUIRE(chosen["results.0.engine"] == "symbolic");
  REQUIRE(chosen.verdicts() == enumerated.verdicts());
  REQUIRE(Checked({"check", file}).verdicts() == enumerated.verdicts());
  REQUIRE(chosen["stats.states"] == enumerated["stats.states"]);
  const Scratch scratch;
  const std::string ispl = runLowerc({"--emit=ispl", "-O0", file}).out;
  REQUIRE(contains(ispl, "_with_choosers"));
  const Checked read({"check", scratch.write("m.ispl", ispl), "--engine=symbolic"});
  REQUIRE(read.verdicts() == enumerated.verdicts());
  REQUIRE(read["stats.states"] == enumerated["stats.states"]);
}

TEST_CASE("choosers keep steps, knowledge and strategies in ISPL") {
  const std::string file = projectPath("tests/models/wide.lir");
  CHECK(Checked({"check", file}).failures() == "ends finishes shop_picks");
  requireSameStatesEverywhere(file);
}

/// A partner sends a record again and again, and two threads copy and test it.
std::string randomWideModel(unsigned seed) {
  constexpr int fields = 5;
  std::mt19937 random(seed);
  const auto pick = [&](const std::vector<std::string>& options) { return options[random() % options.size()]; };
  const auto fill = [&](std::string text) {
    for (std::size_t at = text.find('%'); at != std::string::npos; at = text.find('%')) {
      text.replace(at, 1, std::to_string(random() % fields));
    }
    return text;
  };
  const auto test = [&] { return pick({"o.got%", "not o.got%", "o.got% = o.got%", "o.got% or o.sent%", "o.n > 0"}); };
  std::string text = "lir 1 model m object o { field full: bool field n: 0..2 " +
                     repeated("field sent#: bool field got#: bool", fields) + "}\n" +
                     repeated("object t# { location a location b location c final location d }", 2) + "rule send(" +
                     repeated("p#: bool,", fields) + "q: 0..3, r: 0..3, s: bool) { when not o.full\n";
  std::string effects = "do o.full := true\n";
  for (int index = 0; index < fields; ++index) {
    text += "when " + pick({"true", "true", "p% or p%", "q != r", "p% or o.got%", "q > o.n"}) + "\n";
    effects += "do o.sent" + std::to_string(index) +
               " := " + pick({"p%", "p% and p%", "q = 2", "if s then p% else r < q"}) + "\n";
  }
  text += effects + pick({"", "do o.n := q", "do o.n := if s then 0 else r - 1"}) + "}\n";
  text += "rule take { t0: a -> b when o.full do o.full := false " + repeated("do o.got# := o.sent#", fields) + "}\n";
  for (int index = 0; index < 2 * fields; ++index) {
    text += "rule r" + std::to_string(index) + " { " + pick({"t0", "t1"}) + ": " +
            pick({"a -> b", "b -> c", "b -> d", "c -> d", "c -> a"}) + " when " + test() +
            pick({"", " do o.got% := not o.got%", " do o.n := 1"}) + " }\n";
  }
  return fill(text + "query ends = deadlock_free query safe = AG (t0 at c -> " + test() +
              ") query goals = " + repeated("EF (t1 at d and o.got#) and EF (t0 at c and not o.got#) and", fields) +
              "EF t0 at b query back = AG EF (" + test() +
              ") query live = AF t0 at d query stays = EG not t1 at d query next = AX AX (" + test() + ")");
}

TEST_CASE("random wide rules give the same states and verdicts by enumeration, by sets and through ISPL") {
  for (int seed = 0; seed < randomRounds(12); ++seed) {
    const Scratch scratch;
    const std::string text = randomWideModel(seed);
    INFO("seed ", seed, "\n", text);
    requireSameStatesEverywhere(scratch.write("m.lir", text));
  }
}

} // namespace
} // namespace lowerc::test::wide_input
