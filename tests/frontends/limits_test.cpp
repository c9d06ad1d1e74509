// Small inputs that would grow without measure are refused.
#include "tests/support/conversations.h"
#include "tests/support/texts.h"

namespace lowerc::test {
namespace {

/// The message with which translating the files is refused for a limit.
std::string limitMetBy(const std::map<std::string, std::string>& files) {
  const Scratch scratch;
  std::vector<std::string> arguments = {"--emit=ir"};
  for (const auto& [name, text] : files) {
    arguments.push_back(scratch.write(name, text));
  }
  const Checked checked(arguments);
  const bool isLocatedLimit = checked.codes() == "limit-exceeded" && !checked["diagnostics.0.line"].empty();
  return isLocatedLimit ? checked["diagnostics.0.message"] : "none: " + checked.codes();
}

/// For a message `m` whose element `a` a rule reads.
std::string limitOfSchema(const std::string& schema) {
  return limitMetBy({{"s.wsdl", wsdlReceiving({"m"}, schema)},
                     {"r.clix", clixOf("<rule on:message='m'><equal op1='$message/a' op2='\"x\"'/></rule>")}});
}

TEST_CASE("entities cannot expand without end") {
  const std::string doubling = chained("<!ENTITY e%0 '&e%1;&e%1;'>", 40) + "<!ENTITY e40 '" + repeated("x", 999) + "'>";
  CHECK(limitMetBy({{"m.ljx", "<!DOCTYPE a [" + doubling + "]><a>&e0;</a>"}}) ==
        "entities and default attributes expand to more than 10 MB");
  CHECK(limitMetBy({{"m.ljx", "<!DOCTYPE a [<!ENTITY e '&e;'>]><a b='&e;'/>"}})
            .starts_with("the entity 'e' depends on itself"));
  const std::string longDefault = "<!DOCTYPE a [<!ATTLIST b c CDATA '" + repeated("x", 20000) + "'>]>";
  CHECK(limitMetBy({{"m.ljx", longDefault + "<a>" + repeated("<b/>", 600) + "</a>"}}).ends_with("10 MB"));
}

TEST_CASE("schemas cannot double at each definition") {
  const std::string notes = repeated("<annotation/>", 500);
  const std::string groups = chained("<attributeGroup name='g%0'><attributeGroup ref='t:g%1'/>"
                                     "<attributeGroup ref='t:g%1'/></attributeGroup>",
                                     40);
  CHECK(limitOfSchema(recordElement("m", "", "<attributeGroup ref='t:g0'/>") + groups + "<attributeGroup name='g40'>" +
                      notes + "</attributeGroup>") == "the schemas expand to more than 2000000 parts");
  const std::string unions = chained("<simpleType name='u%0'><union memberTypes='t:u%1 t:u%1'/></simpleType>", 40);
  CHECK(limitOfSchema(recordElement("m", "<element name='a' type='t:u0'/>") + unions +
                      "<simpleType name='u40'><restriction base='int'/></simpleType>") ==
        "the schemas expand to more than 2000000 parts");
}

TEST_CASE("counts cannot multiply") {
  CHECK(limitOfSchema(recordElement("m", "<sequence minOccurs='900' maxOccurs='900'><element name='a' type='string' "
                                         "minOccurs='0'/><element name='b' minOccurs='900' maxOccurs='900'/>"
                                         "</sequence>")) == "none: ");
  const auto restricted = [](const std::string& pattern) {
    return recordElement("m", "<element name='a'><simpleType><restriction base='string'><pattern value='" + pattern +
                                  "'/></restriction></simpleType></element>");
  };
  CHECK(contains(limitOfSchema(restricted("(((a{200}){200}){200}){200}")), "a pattern has more than"));
  CHECK(limitOfSchema(restricted(".{1,4000}[{200}]{200}")) == "none: ");
}

TEST_CASE("a rule cannot double at each variable") {
  const std::string variables = chained("<variable name='v%0' select='$v%1 and $v%1'/>", 40);
  const std::string rules = variables + "<variable name='v40' select='1'/><rule><equal op1='$v0' op2='1'/></rule>";
  CHECK(limitMetBy({{"s.wsdl", wsdlReceiving({"m"}, "<element name='m'/>")}, {"r.clix", clixOf(rules)}})
            .ends_with("has more than 500000 parts"));
}

TEST_CASE("a usage cannot pass every name to every recursion") {
  const std::string usage = chained("nu n%0. new(n%0) . mu h%0. ", 1500) + chained("a(n%0) . ", 1500) + "0";
  CHECK(limitMetBy({{"u.usage", usage}}).starts_with("fresh names are passed"));
}

} // namespace
} // namespace lowerc::test
