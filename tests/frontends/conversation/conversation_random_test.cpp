// The lowering of CLiX against a naive evaluator, which hands its paths to pugixml's XPath.
#include "tests/support/conversations.h"

#include <pugixml.hpp>

#include <random>
#include <set>

namespace lowerc::test {
namespace {

class RandomRules {
public:
  explicit RandomRules(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  std::string oneOf(const std::vector<std::string>& options) { return options[below(options.size())]; }

  std::string message() {
    const std::string name = oneOf({"A", "B"});
    std::string text = "<" + name + "><n>" + digit() + "</n>";
    text += below(2) == 0 ? "" : "<s>" + oneOf({"", "x", "xy", "1"}) + "</s>";
    text += "<k>" + oneOf({"x", "y"}) + "</k>";
    for (std::size_t count = below(5); count > 0; --count) {
      text += "<item" + oneOf({"", " t='x'", " t='y'"}) + "><q>" + digit() + "</q></item>";
    }
    return text + "</" + name + ">";
  }

  /// `messages` are the variables that stand for one.
  std::string formula(int depth, std::vector<std::string> messages) {
    const std::size_t kind = depth == 0 ? 0 : below(7);
    if (kind <= 1) {
      return "<" + oneOf({"equal", "notEqual", "less", "lessOrEqual", "greater", "greaterOrEqual"}) + " op1=\"" +
             number(messages) + "\" op2=\"" + number(messages) + "\"/>";
    }
    if (kind == 2) {
      return messages.empty() || below(2) == 0 ? "<" + oneOf({"equal", "notEqual"}) + " op1=\"" + text(messages) +
                                                     "\" op2=\"" + text(messages) + "\"/>"
                                               : "<same op1='" + oneOf(messages) + "' op2='" + oneOf(messages) + "'/>";
    }
    if (kind == 3) {
      return "<not>" + formula(depth - 1, messages) + "</not>";
    }
    if (kind == 4) {
      const std::string name = oneOf({"and", "or", "implies", "iff"});
      const std::string first = formula(depth - 1, messages);
      return "<" + name + ">" + first + formula(depth - 1, messages) + "</" + name + ">";
    }
    const std::string name = oneOf({"forall", "exists"});
    const std::string start = "<" + name + " var='v" + std::to_string(depth) + "' in=\"" + set(messages) + "\">";
    messages.push_back("$v" + std::to_string(depth));
    return start + formula(depth - 1, messages) + "</" + name + ">";
  }

private:
  std::string digit() { return std::to_string(below(3)); }

  std::string set(const std::vector<std::string>& messages) {
    const std::string own =
        oneOf({"//A", "/B", "/*", "(//A | //B[n > 0])", "(//item/..)", "//B[s]", "//A[item/@t = 'x']"});
    if (!messages.empty() && messages.back() != "$message" && below(2) == 0) {
      const std::string& other = messages.back();
      return oneOf({other + "/preceding-sibling::A", other + "/following-sibling::*",
                    other + "/preceding-sibling::*[1]", own + "[n = " + other + "/n]", "(" + other + " | //A)",
                    other + "/../B"});
    }
    return oneOf({own, own, "//A[last()]", "//B[1]", "/*[2]", "/*[last()]", "//A[n = 1][last()]",
                  "//A/following-sibling::B", "/*[position() &lt; last()]"});
  }

  std::string number(const std::vector<std::string>& messages) {
    const std::string one = messages.empty() ? "//A[last()]" : oneOf(messages);
    const std::string many = set(messages);
    return oneOf({digit(),
                  digit(),
                  one + "/n",
                  one + "/n + 1",
                  one + "/item/q",
                  one + "/item[2]/q",
                  one + "/item[last()]/q",
                  "count(" + many + ")",
                  "count(" + many + "/item[q > 0])",
                  many + "/n",
                  many + "//q",
                  one + "/s",
                  "sum(" + one + "/item/q)",
                  "sum(//A[n > 0]/item/q)",
                  "string-length(" + one + "/s)",
                  "count(//@t)",
                  "number(" + one + "/item[@t]/q)",
                  "count(" + one + "/item[1]/following-sibling::item)",
                  "round(" + one + "/n div 2)",
                  "count(" + one + "/descendant::q)",
                  "count(" + one + "/item/q/ancestor::item)",
                  "count(" + one + "/k/following::q)",
                  "count(" + one + "/item[last()]/preceding::q)",
                  one + "/item[position() > 1]/q",
                  one + "/item[last() - 1]/q",
                  one + "/item[last()]/preceding-sibling::*[1]/self::item/q",
                  "count(" + one + "/*)",
                  "count(" + one + "/s | " + one + "/item[@t] | " + one + "/item[2])",
                  "(" + many + "//q)[2]",
                  "floor(" + one + "/n div 2)",
                  one + "/n mod 2",
                  "ceiling(" + one + "/n div 2) * -1"});
  }

  std::string text(const std::vector<std::string>& messages) {
    const std::string one = messages.empty() ? "//B[last()]" : oneOf(messages);
    return oneOf({"'x'",
                  "''",
                  one + "/s",
                  one + "/k",
                  one + "/item/@t",
                  set(messages) + "/s",
                  "//k",
                  one + "/s/text()",
                  "concat(" + one + "/k, 'y')",
                  "substring(" + one + "/s, 2)",
                  "string(" + one + "/item/@t)",
                  "starts-with(" + one + "/s, " + one + "/k)",
                  "not(" + one + "/s)",
                  "name(" + one + ")",
                  "translate(" + one + "/s, 'xy', 'y')",
                  "contains(" + one + "/s, " + one + "/k)",
                  "substring-before(" + one + "/s, 'y')",
                  "substring-after(" + one + "/s, " + one + "/k)",
                  "normalize-space(" + one + "/s)",
                  "local-name(" + one + "/*[2])"});
  }

  std::mt19937 random_;
};

bool holdsNaively(pugi::xml_node formula, const pugi::xml_document& history, pugi::xpath_variable_set variables) {
  static const std::map<std::string, std::string> signs = {{"equal", "="},   {"notEqual", "!="},
                                                           {"less", "<"},    {"lessOrEqual", "<="},
                                                           {"greater", ">"}, {"greaterOrEqual", ">="}};
  const std::string kind = formula.name();
  const std::string left = formula.attribute("op1").value();
  const std::string right = formula.attribute("op2").value();
  if (kind == "same" || signs.contains(kind)) {
    const std::string test = kind == "same" ? "count(" + left + "|" + right + ") = 1"
                                            : "(" + left + ")" + signs.at(kind) + "(" + right + ")";
    return pugi::xpath_query(test.c_str(), &variables).evaluate_boolean(history);
  }
  if (kind == "forall" || kind == "exists") {
    for (const pugi::xpath_node& node : history.select_nodes(formula.attribute("in").value(), &variables)) {
      variables.set(formula.attribute("var").value(), pugi::xpath_node_set(&node, &node + 1));
      if (holdsNaively(formula.first_child(), history, variables) == (kind == "exists")) {
        return kind == "exists";
      }
    }
    return kind == "forall";
  }
  const bool first = holdsNaively(formula.first_child(), history, variables);
  const bool last = holdsNaively(formula.last_child(), history, variables);
  return kind == "not"   ? !first
         : kind == "and" ? first && last
         : kind == "or"  ? first || last
         : kind == "iff" ? first == last
                         : !first || last;
}

/// The number of the first message that breaks the rule, or 0.
std::size_t firstBreachOf(const std::string& formula, bool isAttached, const std::vector<std::string>& messages) {
  pugi::xml_document rule;
  REQUIRE(rule.load_string(formula.c_str()));
  pugi::xml_document history;
  for (std::size_t index = 0; index < messages.size(); ++index) {
    pugi::xml_document message;
    message.load_string(messages[index].c_str());
    const pugi::xpath_node sent = message.first_child();
    pugi::xpath_variable_set variables;
    variables.set("message", pugi::xpath_node_set(&sent, &sent + 1));
    const bool heldBefore = holdsNaively(rule.first_child(), history, variables);
    history.append_copy(sent.node());
    if (!(isAttached ? heldBefore : holdsNaively(rule.first_child(), history, variables))) {
      return index + 1;
    }
  }
  return 0;
}

} // namespace

TEST_CASE("random rules break where a naive evaluator says") {
  const Scratch scratch;
  const std::string parts =
      "<element name='n' type='int'/><element name='s' type='string' minOccurs='0'/>"
      "<element name='k'><simpleType><restriction base='string'><enumeration value='x'/><enumeration value='y'/>"
      "</restriction></simpleType></element>"
      "<element name='item' minOccurs='0' maxOccurs='unbounded'><complexType><sequence><element name='q' type='int'/>"
      "</sequence><attribute name='t' type='string'/></complexType></element>";
  const std::string wsdl =
      scratch.write("s.wsdl", wsdlReceiving({"A", "B"}, recordElement("A", parts) + recordElement("B", parts)));
  std::set<std::size_t> outcomes;
  for (int seed = 0; seed < randomRounds(120, 10); ++seed) {
    RandomRules random(seed);
    const bool isAttached = seed % 3 == 0;
    std::string formula =
        random.formula(3, isAttached ? std::vector<std::string>{"$message"} : std::vector<std::string>());
    std::vector<std::string> messages(5);
    std::generate(messages.begin(), messages.end(), [&] { return random.message(); });
    // A rule that fails at once shows little.
    if (firstBreachOf(formula, isAttached, messages) == 1) {
      formula = "<not>" + formula + "</not>";
    }
    const std::size_t expected = firstBreachOf(formula, isAttached, messages);
    outcomes.insert(expected);
    const std::string rule =
        std::string("<rule id='r'") + (isAttached ? " on:message='A B'>" : ">") + formula + "</rule>";
    const Checked run = runRecorded({wsdl, scratch.write("s.clix", clixOf(rule))}, messages);
    INFO(seed, ": ", rule, "\n", run["diagnostics.0.message"]);
    CHECK(run.status() == (expected == 0 ? 0 : 1));
    CHECK(run.of("run", "reason").starts_with(expected == 0 ? "" : "message " + std::to_string(expected) + " "));
  }
  CHECK(outcomes.size() > 1);
}

} // namespace lowerc::test
