// Schemas: what the model allows, what is written out, and what a recording may hold.
#include "frontends/common/xsd/patterns.h"
#include "frontends/registry.h"
#include "ir/core/strings.h"
#include "tests/support/conversations.h"

namespace lowerc::test {
namespace {

std::string restrictedElement(const std::string& name, const std::string& base, const std::string& facets) {
  return "<element name='" + name + "'><simpleType><restriction base='" + base + "'>" + facets +
         "</restriction></simpleType></element>";
}

/// Every message that the model can start with, given these values to choose from.
std::vector<std::string> firstMessages(const std::vector<std::string>& files,
                                       const std::vector<ir::Value>& samples = {}) {
  ir::Warnings warnings;
  const frontends::Lowered source =
      conversation::frontend().lower({.files = files, .bounds = {{"repeats", 2}}}, warnings);
  const ir::Interpreter interpreter(source.model, samples);
  std::vector<std::string> messages;
  for (const ir::Outcome& outcome : interpreter.successors(interpreter.initialStates().front())) {
    if (const std::string text = source.renderMessages(source.model, {outcome.step}, warnings).front(); !text.empty()) {
      messages.push_back(text);
    }
  }
  CHECK_MESSAGE(warnings.all().empty(), warnings.all().front().message);
  return messages;
}

/// How many messages `M` has if a rule reads the paths; all of them must be valid.
std::size_t validMessagesOf(const std::string& schema, const std::vector<std::string>& paths,
                            const std::vector<ir::Value>& samples = {}) {
  const Scratch scratch;
  std::string body = "<equal op1='1' op2='1'/>";
  for (const std::string& path : paths) {
    body += path.starts_with('=')
                ? "<equal op1='$message/" + path.substr(1) + "' op2='$message/" + path.substr(1) + "'/>"
                : "<exists in='$message/" + path + "'/>";
  }
  std::vector<std::string> files;
  for (const std::string& text :
       firstMessages({scratch.write("s.wsdl", wsdlReceiving({"M"}, schema)),
                      scratch.write("s.clix", clixOf("<rule on:message='M'><or>" + body + "</or></rule>"))},
                     samples)) {
    files.push_back(scratch.write(std::to_string(files.size()) + ".xml", text));
  }
  CHECK(passesXmllint(scratch.write("s.xsd", schemaOf(schema)), files));
  return files.size();
}

bool matchesSurely(const std::string& pattern, const std::string& text) {
  return ir::matches(text, xml::toPosix(xml::parsePattern(pattern, {}), &xml::Pattern::sure));
}

} // namespace

TEST_CASE("patterns keep their meaning as POSIX expressions over bytes") {
  const std::vector<std::tuple<std::string, std::string, std::string>> cases = {
      {"^a$", "^a$", "a"},
      {".{2}", "é€", "é"},
      {"[^a]+", "😀b", "ba"},
      {"[à-ÿ€]", "é", "Ā"},
      {"[a-z-[aeiou]]+", "xyz", "xa"},
      {R"([\]\-\^\[]+)", "]-^[", "\\"},
      {R"([\-\^])", "^", "a"},
      {"a|", "", "b"},
      {R"(\d{3}-\s\w)", "123- é", "123- _"},
      {"x{300}", std::string(300, 'x'), std::string(299, 'x')},
      {"x{1,300}", std::string(300, 'x'), std::string(301, 'x')},
      {R"(\p{Lu}\P{Lu})", "Éa", "aÉ"},
      {"([a-[a]]|b)c", "bc", "ac"}};
  for (const auto& [pattern, good, bad] : cases) {
    INFO(doctest::String(pattern.c_str()));
    CHECK(matchesSurely(pattern, good));
    CHECK_FALSE(matchesSurely(pattern, bad));
  }
  CHECK_THROWS_AS(xml::parsePattern("[a", {}), ir::Error);
  CHECK_THROWS_AS(xml::parsePattern("a{2,1}", {}), ir::Error);
}

TEST_CASE("what no rule mentions is filled in validly") {
  std::string particles;
  for (const char* type :
       {"string",       "boolean",  "decimal", "double",     "negativeInteger", "unsignedByte", "date",   "dateTime",
        "time",         "duration", "gYear",   "gYearMonth", "gMonthDay",       "gDay",         "gMonth", "hexBinary",
        "base64Binary", "anyURI",   "QName",   "language",   "NMTOKENS",        "ID",           "NCName", "anyType"}) {
    particles += replaceAll("<element name='a%' type='%' minOccurs='2' maxOccurs='2'/>", "%", type);
  }
  particles += restrictedElement("code", "string", R"(<pattern value='[A-Z]{2}\d+(-\w)?'/><minLength value='7'/>)") +
               restrictedElement("price", "decimal",
                                 "<minExclusive value='5'/><maxExclusive value='5.5'/><fractionDigits value='1'/>") +
               restrictedElement("zip", "int", R"(<pattern value='\d{5}'/>)") +
               restrictedElement("day", "date", "<minExclusive value='2020-02-29'/>") +
               restrictedElement("key", "base64Binary", "<length value='16'/>") +
               "<element name='either'><simpleType><union memberTypes='date int'/></simpleType></element>"
               "<element name='list'><simpleType><list itemType='int'/></simpleType></element>"
               "<element name='bare' form='unqualified' type='int' fixed='7'/><element name='shape' type='t:Shape'/>"
               "<element ref='t:head'/><element name='tree' type='t:Tree'/><element name='chain' type='t:Chain'/>"
               "<any namespace='##other' processContents='lax'/>";
  const std::string types =
      "<complexType name='Shape' abstract='true'><attribute name='id' type='int' use='required'/></complexType>"
      "<complexType name='Square'><complexContent><extension base='t:Shape'><all><element name='side' "
      "type='int'/></all>"
      "</extension></complexContent></complexType>"
      "<element name='head' abstract='true' type='int'/><element name='member' substitutionGroup='t:head'/>"
      "<complexType name='Tree'><choice><element name='fork' type='t:Tree' minOccurs='2' maxOccurs='2'/>"
      "<element name='leaf' type='int'/></choice></complexType>"
      "<complexType name='Chain'><sequence><element name='next' type='t:Chain' "
      "nillable='true'/></sequence></complexType>";
  CHECK(validMessagesOf(
            types + recordElement("M", particles, "<attribute name='own' form='qualified' use='required'/>"), {}) == 1);
}

TEST_CASE("what is filled in keeps to a unique constraint") {
  for (const std::string type : {"string", "int", "date", "boolean"}) {
    const std::string items = recordElement("M", "<element name='i' type='" + type + "' minOccurs='2' maxOccurs='2'/>");
    const std::string unique = "</complexType><unique name='u'><selector xpath='t:i'/><field xpath='.'/></unique>";
    CHECK(validMessagesOf(replaceAll(items, "</complexType>", unique), {}) == 1);
  }
}

TEST_CASE("the model allows exactly the shapes that the schema does") {
  const auto shapes = [](const std::string& particles, const std::vector<std::string>& paths) {
    return validMessagesOf(
        recordElement("M", replaceAll(particles, "<e ", "<element type='int' "), "<attribute name='at'/>"), paths);
  };
  CHECK(shapes("<e name='a' minOccurs='0'/><e name='b'/>", {"a", "b", "@at"}) == 4);
  CHECK(shapes("<choice><e name='a'/><e name='b'/></choice>", {"a", "b"}) == 2);
  CHECK(shapes("<choice><e name='a'/><e name='b'/><e name='c'/></choice>", {"a", "b"}) == 3);
  CHECK(shapes("<sequence minOccurs='0'><e name='a'/><e name='b' minOccurs='0'/></sequence>", {"a", "b"}) == 3);
  CHECK(shapes("<sequence maxOccurs='unbounded'><e name='a'/><e name='b'/></sequence>", {"a", "b"}) == 2);
  CHECK(shapes("<choice maxOccurs='2'><e name='a'/><e name='b'/></choice>", {"a", "b"}) == 5);
  CHECK(shapes("<e name='a'/><e name='b'/><e name='a' minOccurs='0'/>", {"a"}) == 2);
  CHECK(shapes("<e name='a' nillable='true' minOccurs='0'/>", {"a"}) == 3);
  CHECK(validMessagesOf(
            "<complexType name='Pet'/><complexType name='Dog'><complexContent><extension base='t:Pet'><sequence>"
            "<element name='bark' type='int'/></sequence></extension></complexContent></complexType>" +
                recordElement("M", "<element name='pet' type='t:Pet'/>"),
            {"pet/bark"}) == 2);
}

TEST_CASE("the model allows exactly the values that the facets do") {
  const auto values = [](const std::string& base, const std::string& facets, const std::vector<ir::Value>& samples) {
    return validMessagesOf(recordElement("M", restrictedElement("v", base, facets)), {"=v"}, samples);
  };
  const std::vector<ir::Value> numbers = {ir::Number(-1), ir::Number(0), ir::Number(5) / 4, ir::Number(3) / 2,
                                          ir::Number(100)};
  const std::vector<ir::Value> texts = {std::string(), std::string("<&\""), std::string("é€"), std::string(" a")};
  CHECK(values("nonNegativeInteger", "<maxExclusive value='100'/>", numbers) == 1);
  CHECK(values("decimal", "<totalDigits value='2'/>", numbers) == 3);
  CHECK(values("date", "<minInclusive value='1970-01-01'/>", numbers) == 2);
  CHECK(values("dateTime", "", numbers) == 5);
  CHECK(values("string", "<maxLength value='2'/>", texts) == 3);
  CHECK(values("token", "<pattern value='.{2,}'/>", texts) == 2);
  CHECK(values("string",
               "<enumeration value='a b'/><enumeration value=''/><enumeration value='long'/><maxLength value='3'/>",
               {}) == 2);
}

TEST_CASE("a recording is checked against the schema") {
  const Scratch scratch;
  const std::string wsdl = scratch.write(
      "s.wsdl",
      wsdlReceiving({"M"}, recordElement("M",
                                         restrictedElement("name", "string",
                                                           R"(<pattern value='\p{L}+'/><maxLength value='3'/>)") +
                                             "<element name='day' type='date' minOccurs='0' nillable='true'/>",
                                         "<attribute name='id' type='int' use='required'/>")));
  const auto reason = [&](const std::string& message) { return runRecorded({wsdl}, {message}).of("run", "reason"); };
  CHECK(runRecorded({wsdl}, {"<M id=' +01 '><name>Zoé</name><day xsi:nil='true'/></M>"}).status() == 0);
  CHECK(contains(reason("<M id='1'><name>Zoey</name></M>"), "name = 'Zoey' does not meet maxLength 3"));
  CHECK(contains(reason("<M id='1'><name>Z</name><day>2023-02-29</day></M>"), "the form of xsd:date"));
  CHECK(contains(reason("<M id='1'><day>2024-02-29</day></M>"), "'day' cannot stand here, but 'name' can"));
  CHECK(contains(reason("<M id='1'/>"), "'M' lacks 'name'"));
  CHECK(contains(reason("<M><name>Z</name></M>"), "lacks the attribute 'id'"));
  CHECK(runRecorded({wsdl}, {"<M id='1'><name>Z</name><day>12345-01-01</day></M>"}).status() == 0);
  CHECK(runRecorded({wsdl}, {"<M id='1'><name>Ա</name></M>"}).status() == 3);
}

} // namespace lowerc::test
