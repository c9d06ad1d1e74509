#include "tests/support/random_xml.h"

#include "tests/support/processes.h"
#include "tests/support/schema_trees.h"
#include "tests/support/texts.h"

#include <array>
#include <charconv>
#include <cmath>

namespace lowerc::test {
namespace random_xml {
namespace {

/// Writes a schema, and beside it the grammar of its documents.
class SchemaWriter {
public:
  explicit SchemaWriter(unsigned seed) : random_(seed) {}

  Probe run() {
    const std::string type = complexType("r", 0);
    Probe probe{"<simpleType name='E'><restriction base='token'><enumeration value='1'/><enumeration value='x'/>"
                "</restriction></simpleType><element name='r'>" +
                type + "</element>"};
    probe.message = withNamespaces(Expander(grammar_, random_(), 100).expand("<r{r}</r>"));
    return probe;
  }

private:
  struct Particle {
    std::string schema;
    std::string instance;
  };

  bool oneIn(unsigned count) { return random_() % count == 0; }

  std::string rule(std::vector<std::string> alternatives) {
    const std::string name = "rule" + std::to_string(grammar_.size());
    grammar_[name] = std::move(alternatives);
    return "{" + name + "}";
  }

  std::string simpleType() {
    static const std::array types = {"int", "int", "int", "string", "string", "decimal", "boolean", "t:E", "double"};
    return types[random_() % types.size()];
  }

  /// `schema` ends where the attributes of its start tag do.
  Particle occurring(const Particle& once, const std::string& rest, bool mayRepeat) {
    static const std::array<std::pair<int, int>, 8> ranges = {
        {{1, 1}, {1, 1}, {0, 1}, {0, 1}, {0, 2}, {2, 3}, {0, 5}, {1, 5}}};
    const auto [least, most] = ranges[mayRepeat ? 3 + random_() % 5 : random_() % 4];
    std::vector<std::string> alternatives;
    for (int count = least; count <= most; ++count) {
      alternatives.push_back(repeated(once.instance, count));
    }
    if (most == 5) {
      alternatives.insert(alternatives.end(), {once.instance, repeated(once.instance, 2)});
    }
    return {once.schema + " minOccurs='" + std::to_string(least) + "' maxOccurs='" +
                (most == 5 && !oneIn(4) ? "unbounded" : std::to_string(most)) + "'" + rest,
            rule(alternatives)};
  }

  Particle leaf(const std::string& name, bool mayRepeat) {
    const std::string type = simpleType();
    const bool isNillable = oneIn(6);
    const std::string filled = "<" + name + ">{" + type + "}</" + name + ">";
    return occurring({"<element name='" + name + "' type='" + type + (isNillable ? "' nillable='true'" : "'"),
                      isNillable ? rule({filled, "<" + name + " xsi:nil='true'/>"}) : filled},
                     "/>", mayRepeat);
  }

  Particle item(int depth) {
    const std::string name = "item" + std::to_string(depth);
    const std::string type = complexType(name, depth);
    return occurring({"<element name='item'", "<item{" + name + "}</item>"}, ">" + type + "</element>", true);
  }

  Particle group() {
    const Particle first = leaf("a", false);
    const Particle second = leaf("b", false);
    const bool isChoice = oneIn(2);
    const std::string tag = isChoice ? "choice" : "sequence";
    return occurring({"<" + tag, isChoice ? rule({first.instance, second.instance}) : first.instance + second.instance},
                     ">" + first.schema + second.schema + "</" + tag + ">", oneIn(3));
  }

  /// The rule `name` gives the attributes of an instance, the end of its start tag, and its content.
  std::string complexType(const std::string& name, int depth) {
    std::vector<Particle> parts = {leaf("n", oneIn(3))};
    if (oneIn(2)) {
      parts.push_back(leaf("s", oneIn(4)));
    }
    if (depth == 0 || (depth == 1 && oneIn(4))) {
      parts.push_back(item(depth + 1));
    }
    if (oneIn(depth == 0 ? 2 : 5)) {
      parts.push_back(group());
    }
    std::shuffle(parts.begin(), parts.end(), random_);
    if (oneIn(15)) {
      parts.push_back({"<any namespace='urn:o' processContents='skip' minOccurs='0'/>", rule({"", "<o:x>1</o:x>"})});
    }
    const bool isMixed = oneIn(12);
    const std::string between = isMixed ? "{string}" : isIndented_ ? " " : "";
    const std::string type = simpleType();
    const bool isRequired = oneIn(3);
    const std::string attribute = " k='{" + type + "}'";
    std::string schema = isMixed ? "<complexType mixed='true'><sequence>" : "<complexType><sequence>";
    std::string instance = (isRequired ? attribute : rule({attribute, ""})) + ">";
    for (const Particle& each : parts) {
      schema += each.schema;
      instance += between + each.instance;
    }
    grammar_[name] = {instance};
    return schema + "</sequence><attribute name='k' type='" + type + (isRequired ? "' use='required'" : "'") +
           "/></complexType>";
  }

  std::mt19937 random_;
  bool isIndented_ = oneIn(10);
  // No numeral has a plus sign, which libxml2 does not read and the engines do.
  Grammar grammar_ = {{"int", {"0", "1", "1", "2", "2", "3", "007", " 1 ", "-1", "10"}},
                      {"decimal", {"1", "2", "9.90", "1.5", ".5", "2.0", "-0.25", "0.1"}},
                      {"double", {"1", "2.5", "1.0E1", "NaN", "INF", "0"}},
                      {"boolean", {"true", "false", "1", "0"}},
                      {"t:E", {"1", "x", " x"}},
                      {"string", {"", "", "x", "xy", " x  y ", "1", "2", "007", "é", "€𝄞x", "true", " "}}};
};

/// The rules that exist with and without a context node.
const Grammar& valueGrammar() {
  static const Grammar grammar = {
      {"truth",
       {"{set} {order} {constant}", "{set}", "{set} {equality} {word}", "{set} {order} {set}", "{set} {equality} {set}",
        "{number} {order} {number}", "{whole} {order} {digit}", "{string} {equality} {string}", "not({truth})",
        "({truth} and {truth})", "({truth} or {truth})", "{set} {order} {number}", "{string} {equality} {set}",
        "{set} {order} boolean({truth})", "contains({string}, {string})", "starts-with({string}, {word})",
        "boolean({string})", "boolean({number})", "{string} {order} {number}"}},
      {"whole",
       {"count({set})", "{digit}", "count({set})", "count({set})", "string-length({string})", "({whole} + {whole})",
        "({whole} - {digit})", "({whole} * {whole})", "({whole} mod 2)", "number({truth})", "round({number})",
        "floor({number})", "ceiling({number})"}},
      {"number",
       {"number({set})", "{whole}", "{whole}", "sum({set})", "sum({set})", "{constant}", "number({string})",
        "({set} {operator} {number})", "({number} {operator} {set})", "({number} {operator} {constant})", "(-{set})"}},
      {"string",
       {"string({set})", "{word}", "string({set})", "string({set})", "concat({set}, {string})", "string({whole})",
        "string({truth})", "normalize-space({set})", "substring({string}, {number})",
        "substring({set}, {constant}, {number})", "substring-before({set}, {word})",
        "substring-after({string}, {word})", "translate({set}, 'x€1 ', 'é2')", "local-name({set})",
        "namespace-uri({set})"}}};
  return grammar;
}

const Grammar& pathGrammar() {
  static const Grammar grammar = {
      {"set",
       {"{path}", "{path}", "{path}", "{path}/{step}", "{root}/{step}", "{root}//{child}", "{element}/{step}/{step}",
        "({set} | {set})", "({set})[{predicate}]", "{element}/{sideways}::{test}{filter}"}},
      {"set~",
       {"{child}", ".", "{child}", ".", "{step}", "../{child}", "{child}/{step}", "{set}", "({step} | {step})"}},
      {"child", {"t:n", "@k", "t:{name}{filter}", "t:{name}{filter}", "t:item{filter}", "*{filter}", "text()", "@*"}},
      // libxml2 leaves out the children of an attribute's element from `following`, so that only starts at an element.
      {"step", {"{child}", "..", "{child}", "{axis}::{test}{filter}", "{axis}::{test}{filter}", ".//{child}"}},
      {"axis",
       {"child", "parent", "self", "descendant", "descendant-or-self", "ancestor", "ancestor-or-self",
        "following-sibling", "preceding-sibling", "following-sibling", "preceding-sibling"}},
      {"sideways", {"following", "preceding"}},
      {"test", {"*", "t:n", "t:{name}", "t:item", "node()", "text()", "t:*"}},
      {"name", {"n", "s", "a", "b", "item", "n"}},
      {"filter", {"", "", "", "", "[{predicate}]", "[{predicate}]", "[{predicate}][{predicate}]"}},
      {"predicate",
       {"{digit}", "last()", "1", "2", "$i", "last() - 1", "position() {order} {digit}", "position() {order} last()",
        "position() = $i", "{truth~}", "{truth~}", "{truth~}", "{truth~}", "{number~}", "position() {order} {set~}"}},
      {"order", {"=", "<", "!=", ">", "<=", ">=", "="}},
      {"equality", {"=", "!=", "="}},
      {"operator", {"+", "-", "*", "div", "mod"}},
      {"digit", {"1", "2", "0", "3", "4"}},
      {"constant", {"{digit}", "1.5", "{digit}", "7", "9.9", "$i", "-1"}},
      {"word", {"'x'", "''", "'1'", "' '", "'007'", "'7'", "'é'", "'𝄞'", "'true'", "'9.9'"}}};
  return grammar;
}

std::string withContext(std::string text) {
  for (const char* name : {"{truth", "{whole", "{number", "{string", "{set"}) {
    text = replaceAll(text, name + std::string("}"), name + std::string("~}"));
  }
  return text;
}

/// That the expression has the value, which is written with all its digits.
std::string hasNumber(const std::string& expression, double value) {
  if (!std::isfinite(value)) {
    return std::isnan(value) ? "string(" + expression + ") = 'NaN'"
                             : expression + (value > 0 ? " = 1 div 0" : " = -1 div 0");
  }
  std::array<char, 400> digits{};
  std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed);
  return expression + " = " + digits.data();
}

} // namespace
} // namespace random_xml

int firstRandomSeed() {
  const char* asked = std::getenv("LOWERC_RANDOM_SEED");
  return asked != nullptr ? std::stoi(asked) : 0;
}

Probe randomMessage(unsigned seed) {
  constexpr std::size_t longest = 900;
  for (std::mt19937 random(seed);;) {
    if (Probe probe = random_xml::SchemaWriter(random()).run(); probe.message.size() <= longest) {
      return probe;
    }
  }
}

Grammar xpathGrammar(const OracleDocument& document, const std::string& root) {
  Grammar grammar = random_xml::pathGrammar();
  for (const auto& [name, alternatives] : random_xml::valueGrammar()) {
    grammar[name] = alternatives;
    llvm::transform(alternatives, std::back_inserter(grammar[name + "~"]), random_xml::withContext);
  }
  llvm::append_range(grammar["whole~"], std::vector{"position()", "last()", "string-length()"});
  llvm::append_range(grammar["string~"], std::vector{"string()", "local-name()", "normalize-space()"});
  grammar["root"] = {root};
  for (const std::string& path : document.paths()) {
    const bool isAttribute = contains(path, "@");
    grammar["path"].push_back(root + "/" + replaceAll(path.substr(1), "/", "{filter}/") +
                              (isAttribute ? "" : "{filter}"));
    if (!isAttribute) {
      grammar["element"].push_back(grammar["path"].back());
    }
  }
  grammar.try_emplace("element", std::vector{root + "/t:n"});
  grammar.try_emplace("path", grammar["element"]);
  return grammar;
}

bool addRandomCondition(Probe& probe, const OracleDocument& document, const std::string& root, unsigned seed) {
  constexpr std::size_t longest = 150;
  Expander expander(xpathGrammar(document, root), seed, 8);
  const std::string kind = std::array{"truth", "number", "string", "whole", "set"}[seed % 5];
  std::string expression;
  // Most expressions select nothing, which shows little.
  for (unsigned triesLeft = seed % 7 * 2; expression.empty() || (triesLeft-- > 0 && !document.truthOf(expression));) {
    do {
      expression = expander.expand("{" + kind + "}");
    } while (!contains(expression, root) || expression.size() > longest);
  }
  if (kind == "truth") {
    probe.condition = expression;
    return document.truthOf(expression);
  }
  if (kind == "number" || kind == "whole") {
    probe.condition = random_xml::hasNumber(expression, document.numberOf(expression));
    return true;
  }
  const std::string value = document.stringOf(expression);
  if (kind == "set") {
    probe.activities += assign("string(" + escapedForXml(expression) + ")", "$s");
  }
  probe.condition = (kind == "set" ? "$s" : expression) + " = '" + value + "'";
  return true;
}

void Tally::check(const Probe& probe, const std::string& outcome) {
  const std::string shown = probe.str();
  INFO(shown, "\noutcome: ", outcome);
  Claim claim = Claim::Possible;
  CHECK_NOTHROW(claim = claimAbout(probe, outcome));
  CHECK_MESSAGE(claim != Claim::Impossible, "the model does not allow the real outcome");
  ++checked_;
  decided_ += claim == Claim::Certain ? 1 : 0;
}

int Tally::percentDecided() const {
  MESSAGE(decided_, " of ", checked_, " are decided");
  return checked_ == 0 ? 0 : 100 * decided_ / checked_;
}

} // namespace lowerc::test
