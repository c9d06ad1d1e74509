// The static rules of WS-BPEL 2.0, and how the reader takes what real files do.
#include "ir/core/source.h"
#include "tests/support/program.h"

#include <set>
#include <sstream>

namespace lowerc::test {
namespace {

constexpr const char* definitions = R"(<definitions targetNamespace="urn:t" xmlns="http://schemas.xmlsoap.org/wsdl/"
    xmlns:t="urn:t" xmlns:xsd="http://www.w3.org/2001/XMLSchema" xmlns:v="http://docs.oasis-open.org/wsbpel/2.0/varprop"
    xmlns:l="http://docs.oasis-open.org/wsbpel/2.0/plnktype">
  <types><xsd:schema targetNamespace="urn:t">
    <xsd:element name="item" type="xsd:int"/><xsd:complexType name="Box"><xsd:sequence/></xsd:complexType>
  </xsd:schema></types>
  <message name="In"><part name="a" element="t:item"/></message>
  <message name="Out"><part name="b" type="xsd:int"/><part name="c" type="xsd:int"/></message>
  <portType name="Port">
    <operation name="ask"><input message="t:In"/><output message="t:Out"/></operation>
    <operation name="tell"><input message="t:In"/></operation>
  </portType>
  <portType name="Spare"/>
  <l:partnerLinkType name="Link"><l:role name="r" portType="t:Port"/></l:partnerLinkType>
  <v:property name="id" type="xsd:int"/><v:property name="box" type="t:Box"/><v:property name="loose" type="xsd:int"/>
  <v:propertyAlias propertyName="t:id" messageType="t:In" part="a"/>
  DEFINITIONS
</definitions>)";

constexpr const char* process = R"(<process name="p" targetNamespace="urn:p" xmlns:t="urn:t" xmlns:x="urn:vendor"
    xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable" xmlns:xsd="http://www.w3.org/2001/XMLSchema"
    xmlns:bpel="http://docs.oasis-open.org/wsbpel/2.0/process/executable">
  <import namespace="urn:t" location="t.wsdl" importType="http://schemas.xmlsoap.org/wsdl/"/>IMPORTS
  <partnerLinks>
    <partnerLink name="me" partnerLinkType="t:Link" myRole="r"/>
    <partnerLink name="you" partnerLinkType="t:Link" partnerRole="r"/>
  </partnerLinks>
  <variables>
    <variable name="in" messageType="t:In"/><variable name="out" messageType="t:Out"/><variable name="n" type="xsd:int"/>
  </variables>
  <correlationSets><correlationSet name="c" properties="t:id"/></correlationSets>
  <sequence>START BODY</sequence>
</process>)";

/// Abbreviations that keep the tables readable.
std::string expanded(std::string text) {
  static const std::vector<std::pair<std::string, std::string>> abbreviations = {
      {"START", "<receive TELL variable='in' createInstance='yes'/>"},
      {"EVENT", "TELL variable='e' messageType='t:In'"},
      {"TELL", "partnerLink='me' operation='tell'"},
      {"ASK", "partnerLink='me' operation='ask'"},
      {"CALL", "partnerLink='you' operation='ask'"},
      {"FROM_A", "<fromParts><fromPart part='a' toVariable='n'/></fromParts>"},
      {"TO_B", "<toPart part='b' fromVariable='n'/>"},
      {"TO_C", "<toPart part='c' fromVariable='n'/>"},
      {"LINKS", "<links><link name='k'/></links>"},
      {"SOURCE", "<empty><sources><source linkName='k'/></sources></empty>"},
      {"TARGET", "<empty><targets><target linkName='k'/></targets></empty>"},
      {"UNDO", "<compensationHandler><empty/></compensationHandler>"},
      {"SCOPE", "<scope><empty/></scope>"},
      {"IMPORTS", ""},
      {"DEFINITIONS", ""},
      {"BODY", ""}};
  for (const auto& [word, meaning] : abbreviations) {
    text = replaceAll(text, word, meaning);
  }
  return text;
}

/// Lints the process, with `text` in the place of the word `slot` in it or in its WSDL.
Checked lintWith(const std::string& slot, const std::string& text) {
  const Scratch scratch;
  scratch.write("t.wsdl", expanded(replaceAll(definitions, slot, text)));
  scratch.write("other.xsd", "<schema xmlns='http://www.w3.org/2001/XMLSchema' targetNamespace='urn:o'/>");
  scratch.write("sheet.xsl", "<stylesheet/>");
  return Checked({"lint", scratch.write("p.bpel", expanded(replaceAll(process, slot, text)))});
}

std::set<std::string> errorsOf(const Checked& checked) {
  std::set<std::string> codes;
  for (int index = 0; index < std::stoi(checked["diagnostics"]); ++index) {
    const std::string diagnostic = "diagnostics." + std::to_string(index) + ".";
    if (checked[diagnostic + "severity"] == "error") {
      codes.insert(checked[diagnostic + "code"]);
    }
  }
  return codes;
}

/// `form` breaks the rule with `broken` in the place of `#`, and no rule with `clean`.
struct Case {
  std::string rule;
  std::string form;
  std::string broken;
  std::string clean;
  /// The warnings that remain with `clean`.
  std::string warnings;
};

void requireRules(const std::string& slot, const std::vector<Case>& cases) {
  for (const Case& each : cases) {
    const Checked broken = lintWith(slot, replaceAll(each.form, "#", each.broken));
    const Checked clean = lintWith(slot, replaceAll(each.form, "#", each.clean));
    INFO(each.rule, " ", each.form, "\n", broken.text(), clean.text());
    CHECK(broken.status() == 1);
    CHECK(errorsOf(broken).contains(each.rule));
    CHECK(clean.status() == 0);
    CHECK(clean.codes() == each.warnings);
  }
}

std::string scopeWith(const std::string& list, const std::string& items, const std::string& body = "<empty/>") {
  return "<scope><" + list + ">" + items + "</" + list + ">" + body + "</scope>";
}

std::string copy(const std::string& from, const std::string& to = "<to variable='n'/>") {
  return "<assign><copy>" + from + to + "</copy></assign>";
}

std::string onEvent(const std::string& attributes, const std::string& content = "SCOPE") {
  return scopeWith("eventHandlers", "<onEvent " + attributes + ">" + content + "</onEvent>");
}

std::string correlations(const std::string& attributes) {
  return "<correlations><correlation " + attributes + "/></correlations>";
}

TEST_CASE("the rules on WSDL") {
  const std::string input = "<input message='t:In'/>";
  const std::string output = "<output message='t:Out'/>";
  requireRules(
      "DEFINITIONS",
      {{"SA00001", "<portType name='P'><operation name='o'>#</operation></portType>", output + input, input + output},
       {"SA00002", "<portType name='P'><operation name='o'/><operation name='#'/></portType>", "o", "q"},
       {"SA00014", "<message name='#'/>", "In", "Other"},
       {"SA00019", "<v:property name='q' type='xsd:int' #/>", "element='t:item'", ""},
       {"SA00020", "<v:propertyAlias propertyName='t:id' messageType='t:Out' #/>", "", "part='b'"},
       {"SA00022", "<v:propertyAlias propertyName='#' messageType='t:In' part='a'/>", "t:id", "t:loose"}});
}

TEST_CASE("the rules on imports") {
  const std::string import = "<import location='other.xsd' importType='http://www.w3.org/2001/XMLSchema' #/>";
  requireRules("IMPORTS", {{"SA00011", import, "namespace='urn:wrong'", "namespace='urn:o'"},
                           {"SA00012", import, "", "namespace='urn:o'"},
                           {"SA00013", "<import namespace='urn:o' location='other.xsd' importType='#'/>",
                            "http://schemas.xmlsoap.org/wsdl/", "http://www.w3.org/2001/XMLSchema"}});
}

TEST_CASE("the rules on start activities") {
  const std::string joining = correlations("set='c' initiate='#'");
  requireRules("START",
               {{"SA00015", "<receive TELL variable='in' createInstance='#'/>", "no", "yes"},
                {"SA00056", "#", "<exit/>START", "START<exit/>"},
                {"SA00057",
                 "<flow><receive TELL variable='in' createInstance='yes'>" + joining +
                     "</receive><receive ASK variable='in' createInstance='yes'>" + joining + "</receive></flow>",
                 "yes", "join"},
                {"SA00062", "<pick createInstance='yes'><onMessage TELL variable='in'><empty/></onMessage>#</pick>",
                 "<onAlarm><for>'PT1S'</for><empty/></onAlarm>", ""}});
}

TEST_CASE("the rules on declarations") {
  const std::string link = "<partnerLink name='l' partnerLinkType='t:Link' myRole='r'/>";
  const std::string set = "<correlationSet name='s' properties='t:id'/>";
  const std::string variable = "<variable name='v' type='xsd:int'/>";
  requireRules(
      "BODY",
      {{"SA00010", scopeWith("variables", "<variable name='v' messageType='#'/>"), "t:Nothing", "t:In"},
       {"SA00016", scopeWith("partnerLinks", "<partnerLink name='l' partnerLinkType='t:Link' #/>"), "", "myRole='r'"},
       {"SA00017",
        scopeWith("partnerLinks", "<partnerLink name='l' partnerLinkType='t:Link' initializePartnerRole='no' #='r'/>"),
        "myRole", "partnerRole"},
       {"SA00018", scopeWith("partnerLinks", link + "#"), link, ""},
       {"SA00023", scopeWith("variables", variable + "#"), variable, ""},
       {"SA00024", scopeWith("variables", "<variable name='#' type='xsd:int'/>"), "a.b", "a-b"},
       {"SA00025", scopeWith("variables", "<variable name='v' type='xsd:int' #/>"), "element='t:item'", ""},
       {"SA00044", scopeWith("correlationSets", set + "#"), set, ""},
       {"SA00045", scopeWith("correlationSets", "<correlationSet name='s' properties='#'/>"), "t:box", "t:id"},
       {"SA00076",
        "<forEach counterName='#' parallel='no'><startCounterValue>1</startCounterValue>"
        "<finalCounterValue>2</finalCounterValue>" +
            scopeWith("variables", variable) + "</forEach>",
        "v", "i"}});
}

TEST_CASE("the rules on copies and expressions") {
  requireRules(
      "BODY",
      {{"SA00021", copy("<from variable='in' property='#'/>"), "t:loose", "t:id"},
       {"SA00030", copy("<from>bpel:getVariableProperty(#, 't:id')</from>"), "$n", "'in'"},
       {"SA00032", copy("<from variable='n' #/>"), "endpointReference='myRole'", ""},
       {"SA00033", copy("<from>1</from>", "<to>#</to>"), "1", "$n"},
       {"SA00034", copy("<from variable='#' part='a'/>"), "n", "in"},
       {"SA00035", copy("<from partnerLink='#' endpointReference='myRole'/>"), "you", "me"},
       {"SA00036", copy("<from partnerLink='#' endpointReference='partnerRole'/>"), "me", "you"},
       {"SA00037", copy("<from variable='n'/>", "<to partnerLink='#'/>"), "me", "you"},
       {"SA00038", copy("<from><literal><t:item/>#</literal></from>"), "<t:item/>", ""},
       {"SA00039", copy("<from>bpel:doXslTransform(#, $in.a)</from>"), "$n", "'sheet.xsl'"},
       {"SA00040", copy("<from>bpel:doXslTransform('sheet.xsl', $in.a, 'p'#)</from>"), "", ", 1"},
       {"SA00041", copy("<from>bpel:doXslTransform('sheet.xsl', $in.a, #, 1)</from>"), "$n", "'p'"},
       {"SA00042",
        "<assign><copy keepSrcElementName='yes'><from><literal>#</literal></from><to>$in.a</to></copy></assign>", "1",
        "<t:item/>"},
       {"SA00043", copy("<from variable='#'/>", "<to variable='in'/>"), "out", "in"}});
}

TEST_CASE("the rules on messages") {
  const std::string call = "<invoke CALL inputVariable='in' outputVariable='out'>#</invoke>";
  const std::string exchange = "<messageExchange name='m'/>";
  const std::string paired =
      "<sequence><receive ASK variable='in' messageExchange='m'/><reply ASK variable='out' #/></sequence>";
  requireRules(
      "BODY",
      {{"SA00005", "<receive TELL variable='in' portType='#'/>", "t:Spare", "t:Port", "no-correlation"},
       {"SA00010", "<receive partnerLink='me' operation='#' variable='in'/>", "tel", "tell", "no-correlation"},
       {"SA00046", call, correlations("set='c'"), correlations("set='c' pattern='request'")},
       {"SA00047", "<receive TELL #/>", "", "variable='in'", "no-correlation"},
       {"SA00048", "<invoke CALL inputVariable='#' outputVariable='out'/>", "out", "in"},
       {"SA00050", "<reply ASK><toParts>TO_B#</toParts></reply>", "", "TO_C"},
       {"SA00051", call, "<toParts><toPart part='a' fromVariable='n'/></toParts>", ""},
       {"SA00052", call, "<fromParts><fromPart part='b' toVariable='n'/></fromParts>", ""},
       {"SA00053", "<receive TELL><fromParts><fromPart part='#' toVariable='n'/></fromParts></receive>", "z", "a",
        "no-correlation"},
       {"SA00054", "<reply ASK><toParts>TO_B<toPart part='#' fromVariable='n'/></toParts></reply>", "z", "c"},
       {"SA00055", "<receive TELL #>FROM_A</receive>", "variable='in'", "", "no-correlation"},
       {"SA00058", "<reply ASK variable='#'/>", "in", "out"},
       {"SA00059", "<reply ASK #><toParts>TO_BTO_C</toParts></reply>", "variable='out'", ""},
       {"SA00061", scopeWith("messageExchanges", exchange, "<receive ASK variable='in' messageExchange='#'/>"), "z",
        "m", "no-correlation"},
       {"SA00061", scopeWith("messageExchanges", exchange, paired), "", "messageExchange='m'", "no-correlation"},
       {"SA00063", "<pick><onMessage TELL #>FROM_A<empty/></onMessage></pick>", "variable='in'", "",
        "no-correlation"}});
}

TEST_CASE("the rules on links") {
  const std::string joined = "<flow>LINKS SOURCE<empty><targets><joinCondition>#</joinCondition>"
                             "<target linkName='k'/></targets></empty></flow>";
  const std::string twoLinks = "<flow><links><link name='k'/><link name='j'/></links>";
  const std::string source = "<source linkName='j'/>";
  const std::string target = "<target linkName='j'/>";
  const std::string second = "<empty><sources>" + source + "</sources></empty>";
  const std::string awaited = "<empty><targets>" + target + "</targets></empty>";
  const std::string handler = scopeWith("faultHandlers", "<catchAll>#</catchAll>");
  requireRules("BODY",
               {{"SA00028", joined, "bpel:getVariableProperty('in', 't:id')", "$k"},
                {"SA00064", "<flow><links><link name='k'/>#</links>SOURCE TARGET</flow>", "<link name='k'/>", ""},
                {"SA00065", "<flow>#SOURCE TARGET</flow>", "", "LINKS"},
                {"SA00066", "<flow>LINKS SOURCE #</flow>", "", "TARGET"},
                {"SA00066", "<flow>LINKS SOURCE TARGET #</flow>", "SOURCE", ""},
                {"SA00067", twoLinks + "<empty><sources><source linkName='k'/>" + source + "</sources></empty>#</flow>",
                 "<empty><targets><target linkName='k'/>" + target + "</targets></empty>", "TARGET" + awaited},
                {"SA00068", "<flow>LINKS<empty><sources><source linkName='k'/>#</sources></empty>TARGET</flow>",
                 "<source linkName='k'/>", ""},
                {"SA00069", "<flow>LINKS SOURCE<empty><targets><target linkName='k'/>#</targets></empty></flow>",
                 "<target linkName='k'/>", ""},
                {"SA00070", "<flow>LINKS SOURCE<#><condition>$n</condition>TARGET</#></flow>", "while", "if"},
                {"SA00071", "<flow>LINKS#</flow>", "SOURCE" + replaceAll(handler, "#", "TARGET"),
                 "TARGET" + replaceAll(handler, "#", "SOURCE")},
                {"SA00072", "<flow>LINKS<sequence>#</sequence></flow>", "TARGET SOURCE", "SOURCE TARGET"},
                {"SA00073", joined, "$j", "$k"},
                {"SA00082",
                 twoLinks + "<#><flow>SOURCE" + awaited + "</flow></#><#><flow>TARGET" + second + "</flow></#></flow>",
                 "scope", "sequence"}});
}

TEST_CASE("the rules on scopes and their handlers") {
  const std::string catchAll =
      scopeWith("faultHandlers", "<catchAll>#</catchAll>", "<scope name='s'>UNDO<empty/></scope>");
  const auto inHandler = [&](const std::string& activity) { return replaceAll(catchAll, "#", activity); };
  const std::string catchOne = "<catch faultName='t:one'><empty/></catch>";
  requireRules("BODY", {{"SA00003",
                         "<scope exitOnStandardFault='yes'><faultHandlers><catch faultName='bpel:#'><empty/></catch>"
                         "</faultHandlers><empty/></scope>",
                         "selectionFailure", "joinFailure"},
                        {"SA00006", "#", "<rethrow/>", inHandler("<rethrow/>")},
                        {"SA00007", "#", "<compensateScope target='s'/>", inHandler("<compensateScope target='s'/>")},
                        {"SA00008", "#", "<compensate/>", inHandler("<compensate/>")},
                        {"SA00077", inHandler("<compensateScope target='#'/>"), "z", "s"},
                        {"SA00078",
                         scopeWith("faultHandlers", "<catchAll><compensateScope target='s'/></catchAll>",
                                   "<scope name='s'>#<empty/></scope>"),
                         "", "UNDO"},
                        {"SA00079", inHandler("<scope>#<empty/></scope>"), "UNDO", ""},
                        {"SA00080", scopeWith("faultHandlers", "#"), "", catchOne},
                        {"SA00081", scopeWith("faultHandlers", "<catch faultVariable='f' #><empty/></catch>"), "",
                         "faultElement='t:item'"},
                        {"SA00091", "<scope isolated='yes'><scope isolated='#'><empty/></scope></scope>", "yes", "no"},
                        {"SA00092", "<scope name='s'><empty/></scope><scope name='#'><empty/></scope>", "s", "z"},
                        {"SA00093", scopeWith("faultHandlers", catchOne + "<catch faultName='#'><empty/></catch>"),
                         "t:one", "t:two"}});
}

TEST_CASE("the rules on event handlers") {
  requireRules(
      "BODY",
      {{"SA00083", scopeWith("eventHandlers", "#"), "", "<onEvent EVENT>SCOPE</onEvent>", "no-correlation"},
       {"SA00084", onEvent("partnerLink='#' operation='tell' variable='e' messageType='t:In'"), "you", "me",
        "no-correlation"},
       {"SA00085", onEvent("TELL #", "FROM_A SCOPE"), "messageType='t:In'", "", "no-correlation"},
       {"SA00086", onEvent("EVENT", scopeWith("variables", "<variable name='#' type='xsd:int'/>")), "e", "f",
        "no-correlation"},
       {"SA00087", onEvent("TELL variable='e' #"), "messageType='t:Out'", "element='t:item'", "no-correlation"},
       {"SA00088", onEvent("EVENT", correlations("set='#'") + "SCOPE"), "z", "c"},
       {"SA00089", onEvent("EVENT messageExchange='#'", scopeWith("messageExchanges", "<messageExchange name='m'/>")),
        "z", "m", "no-correlation"},
       {"SA00090", onEvent("TELL variable='e' #"), "", "messageType='t:In'", "no-correlation"},
       {"SA00095", onEvent("EVENT") + copy("<from>$#.a</from>"), "e", "in", "no-correlation"}});
}

TEST_CASE("an alias cannot use variables") {
  const Scratch scratch;
  scratch.write("t.wsdl",
                expanded(replaceAll(definitions, "part=\"a\"/>", "part='a'><v:query>$n</v:query></v:propertyAlias>")));
  const std::string user = replaceAll(process, "BODY", copy("<from variable='in' property='t:id'/>"));
  CHECK(Checked({"lint", scratch.write("p.bpel", expanded(user))}).codes() == "SA00029");
}

TEST_CASE("what engines take is read with a warning, and what has no meaning is an error") {
  const std::vector<std::pair<std::string, std::string>> warned = {
      {scopeWith("faultHandlers", "<catch><empty/></catch>"), "invalid-document"},
      {"<empty><empty/></empty>", "invalid-document"},
      {"<empty nmae='x'/>", "invalid-document"},
      {"<empty x:colour='red'><documentation>Why</documentation></empty>", "ignored-extension"},
      {"<x:exec>setVariableData(\"n\", 1);</x:exec>", "approximation"},
      {"<assign><x:append><x:from>$n</x:from><x:to>$in.a</x:to></x:append></assign>", "approximation"},
      {copy("<from>$in.a/undeclared:step</from>"), "unknown-name"},
      {copy("<from>round($n, 2)</from>"), "syntax-error"},
      {copy("<from>bpws:getVariableData('in', 'a', '/[')</from>"), "syntax-error"},
      {copy("<from>bpws:getVariableData('in', 'a')</from>"), ""},
      {copy("<from>for $i in $in.a return $i</from>"), ""},
      {copy("<from>$in.a/*:item</from>"), ""},
      {copy("<from>$n cast as xsd:string</from>"), ""},
      {copy("<from>$n = (1, 2)</from>"), ""},
      {copy("<from>$in.a/string()</from>"), ""}};
  for (const auto& each : warned) {
    const Checked checked = lintWith("BODY", each.first);
    INFO(each.first, "\n", checked.text());
    CHECK(checked.status() == 0);
    CHECK(checked.codes() == each.second);
  }
  for (const char* broken : {"1 +", "concat($n, ", "$n ==  1", "concat('a', 'b'))"}) {
    CHECK(errorsOf(lintWith("BODY", copy("<from>" + std::string(broken) + "</from>"))) ==
          std::set<std::string>{"syntax-error"});
  }
  CHECK(errorsOf(lintWith("BODY", "<scope><empty/><exit/></scope>")) == std::set<std::string>{"invalid-document"});
}

TEST_CASE("a copy of a definition that agrees is a warning, once for the two files") {
  const Scratch scratch;
  const std::string agreeing =
      replaceAll(definitions, R"(<v:propertyAlias propertyName="t:id" messageType="t:In" part="a"/>)", "");
  scratch.write("t.wsdl", expanded(definitions));
  scratch.write("u.wsdl", expanded(agreeing));
  const std::string import =
      "<import namespace='urn:t' location='u.wsdl' importType='http://schemas.xmlsoap.org/wsdl/'/>";
  const Checked checked({"lint", scratch.write("p.bpel", expanded(replaceAll(process, "IMPORTS", import)))});
  CHECK(checked.status() == 0);
  CHECK(checked.codes() == "duplicate-name");
}

TEST_CASE("without imports, the WSDL named after the process comes first, and strangers in the folder say nothing") {
  const Scratch scratch;
  scratch.write("a.wsdl", expanded(replaceAll(definitions, "\"tell\"", "\"other\"")));
  scratch.write("b.wsdl",
                "<definitions xmlns='http://schemas.xmlsoap.org/wsdl/'><import location='gone'/></definitions>");
  scratch.write("c.wsdl", "<broken");
  scratch.write("p.wsdl", expanded(definitions));
  const std::string older =
      R"(<process name="p" xmlns="http://schemas.xmlsoap.org/ws/2003/03/business-process/" xmlns:t="urn:t">
    <partnerLinks><partnerLink name="me" partnerLinkType="t:Link" myRole="r"/></partnerLinks>
    <variables><variable name="in" messageType="t:In"/></variables>START</process>)";
  CHECK(Checked({"lint", scratch.write("p.bpel", expanded(older))}).codes().empty());
  CHECK(Checked({"lint", scratch.write("q.bpel", expanded(older))}).codes() == "SA00010 duplicate-name");
  CHECK(Checked({"lint", scratch.write("p.bpel", expanded(replaceAll(older, "t:Link", "t:Lost")))}).codes() ==
        "unknown-type malformed-xml");
}

TEST_CASE("lint takes folders, goes on past a file that cannot be read, and writes text") {
  const Scratch scratch;
  scratch.write("all/t.wsdl", expanded(definitions));
  const std::string file =
      scratch.write("all/b.bpel", expanded(replaceAll(process, "START BODY", "START\n<rethrow/>")));
  const Output output = runLowerc({"lint", scratch.path("all")});
  CHECK(output.status == 1);
  CHECK(output.out == file + ":14:1: error: <rethrow> can only stand in a fault handler [SA00006]\n"
                             "  <rethrow/></sequence>\n  ^\n");
  scratch.write("all/a.bpel", "<process");
  const Checked both({"lint", scratch.path("all")});
  CHECK(both.status() == 2);
  CHECK(both.codes() == "malformed-xml SA00006");
}

std::vector<std::string> linesOf(const std::string& shared) {
  std::vector<std::string> lines;
  std::istringstream text(ir::readBytes(sharedPath(shared)));
  for (std::string line; std::getline(text, line);) {
    lines.push_back(line);
  }
  return lines;
}

TEST_SUITE("corpus" * doctest::skip(!hasShared())) {

  TEST_CASE("the rule that each of betsy's broken processes breaks is named") {
    std::map<std::string, int> missed;
    std::set<std::string> named;
    for (const std::string& row : linesOf("corpus/bpel/static-analysis/expected.tsv")) {
      const std::string file = row.substr(0, row.find('\t'));
      const std::string rule = row.substr(file.size() + 1);
      if (!file.ends_with(".bpel")) {
        continue;
      }
      if (errorsOf(Checked({"lint", sharedPath("corpus/bpel/static-analysis/" + file)})).contains(rule)) {
        named.insert(rule);
      } else {
        ++missed[rule];
      }
    }
    CHECK(named.size() == 71);
    // Five repeat a definition word for word, and one has an operation's name in two port types. Neither is a conflict.
    CHECK(missed == std::map<std::string, int>{{"SA00014", 6}});
  }

  TEST_CASE("of betsy's conforming processes, only the one that copies a message to another type has an error") {
    std::vector<std::string> faulted;
    for (const std::string& file : linesOf("corpus/bpel/valid.txt")) {
      if (file.starts_with("betsy/") && runLowerc({"lint", sharedPath("corpus/bpel/" + file)}).status != 0) {
        faulted.push_back(file);
      }
    }
    CHECK(faulted == std::vector<std::string>{"betsy/basic/Assign-MismatchedAssignmentFailure.bpel"});
  }

} // TEST_SUITE

} // namespace
} // namespace lowerc::test
