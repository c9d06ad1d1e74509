// Random schemas and documents, with libxml2 as the judge of validity.
#include "tests/support/expander.h"
#include "tests/support/schema_trees.h"

#include <llvm/Support/Program.h>

#include <fstream>
#include <sstream>

namespace lowerc::test::xsd_random {
namespace {

const Grammar& schemaGrammar() {
  static const Grammar grammar = {
      {"schema",
       {"<element name='r' type='t:R'{nil}{block}>{unique}</element>"
        "<complexType name='R'><sequence>{content}</sequence><attribute name='k' type='{simple}'{use}/></complexType>"
        "<complexType name='S'><complexContent><extension base='t:R'><attribute name='j' "
        "type='int'{use}/></extension></complexContent></complexType>"
        "<complexType name='M'><simpleContent><extension base='int'><attribute name='k' "
        "type='boolean'{use}/></extension></simpleContent></complexType>"
        "<simpleType name='E'><restriction base='token'><enumeration value='1'/><enumeration "
        "value='x'/></restriction></simpleType>"
        "<element name='h' type='int'{head}/><element name='m' type='{member}' substitutionGroup='t:h'/>"}},
      {"content",
       {"{a}{b}{h}{any}", "<choice{occurs}>{a}{b}</choice>{h}",
        "<sequence{occurs}>{a}<choice>{b}{h}</choice></sequence>{any}"}},
      {"a", {"<element name='a' type='int'{occurs}{value}{nil}{block}/>"}},
      {"b", {"<element name='b' type='{simple}'{occurs}{value}/>"}},
      {"h", {"<element ref='t:h'{occurs}/>"}},
      {"any", {"", "<any namespace='urn:o' processContents='skip' minOccurs='0'/>"}},
      {"occurs", {"", " minOccurs='0'", " minOccurs='0' maxOccurs='2'", " minOccurs='0' maxOccurs='unbounded'"}},
      {"simple", {"int", "string", "t:E", "boolean", "decimal"}},
      {"member", {"int", "byte", "t:M"}},
      {"value", {"", "", " default='1'"}},
      {"use", {"", "", " use='required'"}},
      {"nil", {"", " nillable='true'"}},
      // libxml2 does not count one built-in type as a restriction of another, and takes a group without members for
      // empty.
      {"head", {"", "", " abstract='true'", " block='extension'", " block='substitution'"}},
      {"block", {"", "", "", " block='extension'", " block='restriction'", " block='extension restriction'"}},
      {"unique", {"", "<unique name='u'><selector xpath='t:h|t:m'/><field xpath='.'/></unique>"}}};
  return grammar;
}

const Grammar& documentGrammar() {
  static const Grammar grammar = {
      {"document",
       {"<r{k}>{children}</r>", "<r k='1'>{children}</r>", "<r k='1'>{children}</r>",
        "<r xsi:type='t:S' k='1' j='1'>{children}</r>", "<r{k} xsi:nil='true'>{last}</r>"}},
      {"children", {"{a}{b}{h}{last}", "{a}{h}{last}", "{b}{h}", "{a}{a}{b}{h}{h}", "{b}{a}{h}"}},
      {"a", {"<a>{text}</a>", "<a>1</a>", "<a>1</a>", "", "<a xsi:nil='true'/>", "<a xsi:type='t:M' k='1'>1</a>"}},
      {"b", {"<b>{text}</b>", "<b>1</b>", ""}},
      {"h", {"<h>{text}</h>", "<m>1</m>", "<m{k}>{text}</m>", ""}},
      {"last", {"", "", "", "<o:x/>", "x"}},
      {"k", {"", "", " k='{text}'"}},
      {"text", {"1", "1", "01", "300", "x", ""}}};
  return grammar;
}

/// The log of `xmllint`, which has a line `FILE validates` for each file that does.
std::string xmllintLog(const TestSchema& schema, const std::vector<std::string>& files) {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("xmllint");
  REQUIRE_MESSAGE(static_cast<bool>(program), "install libxml2-utils");
  std::vector<llvm::StringRef> arguments = {"xmllint", "--nonet", "--noout", "--schema", schema.path};
  llvm::append_range(arguments, files);
  const std::string log = schema.scratch.path("log");
  llvm::sys::ExecuteAndWait(*program, arguments, llvm::None, {llvm::None, llvm::None, llvm::StringRef(log)});
  return (std::stringstream() << std::ifstream(log).rdbuf()).str();
}

const std::vector<xml::QName>& askedNames() {
  static const std::vector<xml::QName> names = {
      {"urn:t", "a"}, {"urn:t", "h"}, {"urn:t", "m"}, {"urn:o", "x"}, {"", "@j"}};
  return names;
}

/// Whether the tree has a first and a second item of each name.
std::vector<ir::Expr> presencesIn(xml::Tree& tree) {
  std::vector<ir::Expr> answers;
  for (const xml::QName& name : askedNames()) {
    answers.push_back(tree.list(name)->has(1));
    answers.push_back(tree.list(name)->has(2));
  }
  return answers;
}

TEST_CASE("documents are valid where libxml2 says so, and input can have the shape of each valid one") {
  int valid = 0;
  int unknown = 0;
  const int rounds = randomRounds(25);
  for (int seed = 0; seed < rounds; ++seed) {
    const std::string declarations = Expander(schemaGrammar(), seed).expand("{schema}");
    CAPTURE(declarations);
    TestSchema schema(declarations);
    xml::Needs needs;
    for (const xml::QName& name : askedNames()) {
      needs.lists[name] = {2};
    }
    const TestInput input(schema, needs);
    const std::set<std::string> shapes = input.choices.outcomes(presencesIn(*input.tree));
    Expander expander(documentGrammar(), seed);
    std::vector<std::string> documents;
    std::vector<std::string> files;
    while (documents.size() < 60) {
      documents.push_back(expander.expand("{document}"));
      files.push_back(schema.scratch.write(std::to_string(files.size()) + ".xml", withNamespaces(documents.back())));
    }
    const std::string log = xmllintLog(schema, files);
    REQUIRE_MESSAGE(!contains(log, "failed to compile"), log);
    for (std::size_t index = 0; index < files.size(); ++index) {
      const std::string& document = documents[index];
      CAPTURE(document);
      const bool isValid = contains(log, files[index] + " validates");
      const std::string verdict = validityOfDocument(schema, document);
      CHECK(verdict != std::string(isValid ? "invalid" : "valid"));
      valid += isValid ? 1 : 0;
      unknown += verdict == "unknown" ? 1 : 0;
      const std::unique_ptr<xml::Node> root = xml::parseDocument("document.xml", withNamespaces(document));
      WrittenTree tree(root.get(), "");
      CHECK((!isValid || shapes.contains(*ListedChoices().outcomes(presencesIn(tree)).begin())));
    }
  }
  CHECK(valid > 2 * rounds);
  CHECK(unknown < 2 * rounds);
}

} // namespace
} // namespace lowerc::test::xsd_random
