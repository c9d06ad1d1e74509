// The messages that `--messages` writes are valid, and make a process do what its trace says, as libxml2 sees it.
#include "ir/core/source.h"
#include "tests/support/conversations.h"
#include "tests/support/processes.h"
#include "tests/support/random_xml.h"
#include "tests/support/schema_trees.h"

#include <llvm/ADT/StringExtras.h>
#include <pugixml.hpp>

#include <filesystem>
#include <sstream>

namespace lowerc::test::trace_messages {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> filesWithin(const std::string& folder, const std::string& extension) {
  std::vector<std::string> files;
  std::error_code isMissing;
  for (const fs::directory_entry& each : fs::recursive_directory_iterator(folder, isMissing)) {
    if (each.path().extension() == extension) {
      files.push_back(each.path().string());
    }
  }
  llvm::sort(files);
  return files;
}

/// The one schema of a WSDL file, with an element for each message whose parts are declared by their types.
std::string schemaIn(const std::string& wsdl) {
  pugi::xml_document document;
  REQUIRE(document.load_file(wsdl.c_str()));
  pugi::xml_node schema = document.select_node("//*[local-name() = 'schema']").node();
  for (const pugi::xml_attribute& each : document.document_element().attributes()) {
    if (llvm::StringRef(each.name()).startswith("xmlns:") && schema.attribute(each.name()).empty()) {
      schema.append_copy(each);
    }
  }
  for (const pugi::xpath_node& each : schema.select_nodes("*/@schemaLocation")) {
    each.attribute() = (fs::path(wsdl).parent_path() / each.attribute().value()).c_str();
  }
  for (const pugi::xpath_node& message : document.select_nodes("/*/message[part/@type]")) {
    std::string parts;
    for (const pugi::xml_node& part : message.node().children("part")) {
      parts += std::string("<element form='unqualified' name='") + part.attribute("name").value() + "' type='" +
               part.attribute("type").value() + "'/>";
    }
    const std::string element = recordElement(message.node().attribute("name").value(), parts);
    schema.append_buffer(element.data(), element.size());
    schema.last_child().append_attribute("xmlns") = xml::schemaNamespace;
  }
  std::ostringstream text;
  schema.print(text);
  return text.str();
}

TEST_CASE("every message in a trace of the cases is valid" * doctest::skip(!hasShared())) {
  const std::string table = ir::readBytes(sharedPath("cases/xml-data/expected.tsv"));
  std::size_t validated = 0;
  for (const llvm::StringRef row : llvm::drop_begin(llvm::split(llvm::StringRef(table).trim(), '\n'))) {
    const auto [files, rest] = row.split('\t');
    const Scratch scratch;
    std::vector<std::string> arguments = {"check", "--messages", scratch.path("out"), "--property",
                                          rest.split('\t').first.str()};
    for (const llvm::StringRef each : llvm::split(files, ' ')) {
      arguments.push_back(sharedPath("cases/xml-data/" + each.str()));
    }
    const Output output = runLowerc(arguments);
    INFO(row.str(), "\n", output.err);
    CHECK(output.status != 2);
    CHECK(!contains(output.err, "written out"));
    const std::string schema = schemaIn(filesWithin(fs::path(arguments.back()).parent_path(), ".wsdl").front());
    for (const std::string& file : filesWithin(scratch.path("out"), ".xml")) {
      const std::string message = ir::readBytes(file);
      CAPTURE(message);
      CHECK(OracleDocument(message).breachOf(schema) == "");
      ++validated;
    }
  }
  CHECK(validated >= 25);
}

/// Returns how many of the condition's two values have a witness.
int checkWitnesses(const Probe& probe) {
  const Scratch scratch;
  const Output output = runLowerc({"check", writeProcess(probe, scratch), "--property=no-dead-activity",
                                   "--time-limit=2", "--messages", scratch.path("out")});
  const std::string shown = probe.str();
  INFO(shown, "\n", output.err);
  CHECK(output.status != 2);
  CHECK(!contains(output.err, "written out"));
  int witnesses = 0;
  for (const std::string& file : filesWithin(scratch.path("out"), ".xml")) {
    const std::string goal = fs::path(file).parent_path().filename();
    const std::string message = ir::readBytes(file);
    CAPTURE(message);
    const OracleDocument document(message);
    CHECK(document.breachOf(schemaOf(probe.declarations)) == "");
    if (goal.starts_with("true") || goal.starts_with("false")) {
      CHECK(document.truthOf(probe.condition) == goal.starts_with("true"));
      ++witnesses;
    }
  }
  return witnesses;
}

TEST_CASE("a witness has the counts, types and wildcards that its branch needs") {
  const std::string declarations =
      "<element name='r' type='t:R'/><complexType name='R'><sequence>"
      "<choice><element name='a' type='int' minOccurs='3' maxOccurs='9'/><element name='b' type='date'/></choice>"
      "<element name='n' type='int' nillable='true'/><any namespace='urn:o' processContents='lax' minOccurs='0'/>"
      "</sequence><anyAttribute processContents='skip'/></complexType>"
      "<complexType name='S'><complexContent><extension base='t:R'><attribute name='j' type='int' use='required'/>"
      "</extension></complexContent></complexType>";
  for (const char* condition :
       {"$in.body/t:a[2] = 7", "count($in.body/t:a) = 6", "not($in.body/t:a[5] or $in.body/t:b)", "$in.body/t:b",
        "$in.body/t:n/@xsi:nil = 'true'", "$in.body/t:n = ''", "$in.body/@j > 3", "$in.body/@other = 'x'",
        "$in.body/@xsi:type", "$in.body/text()", "$in.body/t:n/following-sibling::*"}) {
    CHECK_MESSAGE(checkWitnesses({.declarations = declarations, .condition = condition}) == 2, std::string(condition));
  }
}

TEST_CASE("witnesses of random conditions are valid, and take their branches") {
  const int rounds = randomRounds(10);
  int witnesses = 0;
  for (int seed = firstRandomSeed(); seed < firstRandomSeed() + rounds; ++seed) {
    CAPTURE(seed);
    Probe probe = randomMessage(seed);
    probe.activities = assign("1", "$i");
    Grammar grammar = xpathGrammar(OracleDocument(probe.message), "$in.body");
    grammar["filter"] = {"", "", "", "[2]", "[last()]", "[t:n > 1]"};
    grammar["condition"] = {"{path}", "{path} {order} {digit}", "{path} = {word}", "count({path}) {order} {digit}",
                            "({condition} and not({condition}))"};
    probe.condition = Expander(grammar, seed).expand("{condition}");
    witnesses += checkWitnesses(probe);
  }
  CHECK(witnesses >= rounds);
}

} // namespace
} // namespace lowerc::test::trace_messages
