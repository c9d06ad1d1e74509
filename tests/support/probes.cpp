#include "tests/support/probes.h"

#include "backends/engines/smt/engine.h"
#include "backends/simulation/solver.h"
#include "frontends/common/trees/trees.h"
#include "frontends/registry.h"
#include "ir/analysis/verifier.h"
#include "ir/build/builder.h"
#include "ir/core/doubles.h"
#include "tests/support/conversations.h"
#include "tests/support/processes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <random>

namespace lowerc::test {
namespace probing {
namespace {

using namespace ir;

constexpr const char* prefixes = " xmlns:t='urn:t' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'";

Model modelOf(const Probe& probe) {
  const Scratch scratch;
  Warnings warnings;
  Model model = bpel::frontend().lower({.files = {writeProcess(probe, scratch)}}, warnings).model;
  verify(model);
  return model;
}

/// What a document has at the path of a field.
struct Selected {
  int count = 0;
  std::string text;
};

Selected selectedBy(const xml::Node& element, llvm::StringRef path) {
  if (!path.consume_front("/")) {
    return {1, element.text.value};
  }
  if (path == xml::names::splitText.local) {
    const auto isFilled = [](const std::string& text) { return !text.empty(); };
    return {llvm::count_if(xml::textsAroundChildren(element), isFilled) > 1 ? 1 : 0};
  }
  if (path.consume_front("@")) {
    const auto found = llvm::find_if(element.attributes, [&](const auto& each) { return each.name.local == path; });
    return found != element.attributes.end() ? Selected{1, found->value} : Selected();
  }
  const bool isCount = path.consume_front("count(");
  const llvm::StringRef name = path.take_front(path.find_first_of("/[)"));
  path = path.drop_front(name.size());
  std::size_t position = 1;
  if (path.consume_front("[")) {
    REQUIRE(!path.consumeInteger(10, position));
    path.consume_front("]");
  }
  std::vector<const xml::Node*> items;
  for (const std::unique_ptr<xml::Node>& child : element.children) {
    if (name == (child->name.space == "urn:t" ? child->name.local : xml::names::otherElements.local)) {
      items.push_back(child.get());
    }
  }
  if (isCount) {
    return {static_cast<int>(items.size())};
  }
  return position <= items.size() ? selectedBy(*items[position - 1], path) : Selected();
}

/// The text itself, and then what may stand for it where the process does not read its spelling.
std::vector<Value> standInsFor(const std::string& text, const Sort& sort) {
  const std::string word = xml::trimmed(text);
  std::vector<Value> values = {Value(text), Value(word.empty() ? text.substr(0, 1) : word)};
  if (isNumeral(word)) {
    const Number number = Expr::apply(Op::ToNumber, {Expr::string(word)}).value().number();
    values.insert(values.end(), {Value(number), Value(number.str())});
  }
  if (word == "true" || word == "false" || word == "1" || word == "0") {
    const bool truth = word == "true" || word == "1";
    values.insert(values.end(), {Value(truth), Value(std::string(truth ? "true" : "false"))});
  }
  if (word == "INF") {
    values.emplace_back(std::string("NaN"));
  }
  std::erase_if(values, [&](const Value& each) { return !each.fits(sort); });
  return values;
}

/// Finds the arguments with which the partner sends the message.
class Sender {
public:
  Sender(const Model& model, const Rule& rule) : model_(model), rule_(rule) {}

  std::vector<Value> argumentsFor(const xml::Node& message) {
    std::vector<std::pair<const Effect*, std::string>> texts;
    for (const Effect& effect : rule_.effects) {
      llvm::StringRef path = model_.fields[effect.field].name;
      if (!path.consume_front("sent.r.body")) {
        continue;
      }
      const bool isPresence = path.consume_back("?");
      const Selected selected = selectedBy(message, path);
      if (isPresence || path.contains("count(")) {
        goals_.push_back(
            equal(effect.value, isPresence ? Expr::boolean(selected.count > 0) : Expr::number(selected.count)));
      } else if (selected.count > 0) {
        texts.emplace_back(&effect, selected.text);
      }
    }
    if (!solve()) {
      throw std::runtime_error("the partner cannot send a message of this shape");
    }
    for (const auto& [effect, text] : texts) {
      const std::string what = model_.fields[effect->field].name + " = '" + text + "'";
      if (!pin(effect->value, text)) {
        throw std::runtime_error("the partner cannot send " + what);
      }
    }
    return arguments_;
  }

private:
  bool pin(const Expr& written, const std::string& text) {
    for (const Value& value : standInsFor(text, written.sort())) {
      goals_.push_back(equal(written, Expr::constant(value)));
      if (solve()) {
        return true;
      }
      goals_.pop_back();
    }
    return false;
  }

  bool solve() {
    std::vector<Expr> conditions = goals_;
    llvm::copy_if(rule_.guard.conjuncts(), std::back_inserter(conditions),
                  [](const Expr& each) { return !each.contains([](const Expr& node) { return node.is(Op::Field); }); });
    std::vector<std::vector<Value>> candidates;
    for (Id index = 0; index < countOf(rule_.parameters); ++index) {
      candidates.push_back(backends::candidatesFor(model_, {}, rule_, index, conditions));
      // A count may be the sum of what is chosen and what is required, and a numeral may be chosen as a number.
      for (const Value& each : std::vector(candidates.back())) {
        addIfFits(each.isNumber() ? Value(each.number() - 2) : each, index, candidates.back());
      }
      for (const Expr& goal : goals_) {
        if (goal.is(Op::Equal) && goal[1].isConstant() && goal[1].value().isString()) {
          for (const Value& each : standInsFor(goal[1].value().string(), rule_.parameters[index].sort)) {
            addIfFits(each, index, candidates.back());
          }
        }
      }
    }
    const std::optional<std::vector<Value>> found = backends::solve(model_, {}, rule_, conditions, candidates);
    arguments_ = found.value_or(arguments_);
    return found.has_value();
  }

  void addIfFits(const Value& value, Id parameter, std::vector<Value>& values) const {
    if (value.fits(rule_.parameters[parameter].sort) && !llvm::is_contained(values, value)) {
      values.push_back(value);
    }
  }

  const Model& model_;
  const Rule& rule_;
  std::vector<Expr> goals_;
  std::vector<Value> arguments_;
};

/// Follows all paths of a process without loops.
class Execution {
public:
  Execution(const Model& model, const xml::Node& message) : model_(model), message_(message) {}

  /// The condition on the guesses under which it has each outcome.
  std::map<std::string, std::vector<Expr>> run() {
    Path start;
    for (const Object& each : model_.objects) {
      start.locations.push_back(each.location);
    }
    follow(start);
    return outcomes_;
  }

private:
  struct Path {
    std::vector<Id> locations;
    std::map<Cell, Expr> written;
    Expr condition;
    int steps = 0;
  };

  Expr valueOf(const Expr& expr, const Path& path, const std::map<std::string, Expr>& arguments) const {
    return model_.expandPredicates(expr).rewrite([&](const Expr& node) {
      if (node.is(Op::Field)) {
        const Cell cell{node[0].value().object(), node.id()};
        const auto found = path.written.find(cell);
        return found != path.written.end() ? found->second : Expr::constant(model_.initialValue(cell).value());
      }
      if (node.is(Op::At)) {
        return Expr::boolean(path.locations[node[0].value().object()] == node.id());
      }
      return node.is(Op::Variable) && arguments.contains(node.name()) ? arguments.at(node.name()) : node;
    });
  }

  std::map<std::string, Expr> argumentsOf(const Rule& rule, const Path& path) const {
    const bool isSent = llvm::any_of(rule.events, [](const Event& each) { return each.name == "send"; });
    const std::vector<Value> sent = isSent ? Sender(model_, rule).argumentsFor(message_) : std::vector<Value>();
    std::map<std::string, Expr> arguments;
    for (const Parameter& each : rule.parameters) {
      const Expr value = isSent ? Expr::constant(sent[arguments.size()])
                                : Expr::variable(std::to_string(path.steps) + each.name, each.sort);
      arguments[each.name] = value;
    }
    return arguments;
  }

  static std::optional<std::string> outcomeOf(const Rule& rule) {
    for (const Event& event : rule.events) {
      if (event.name == "empty" || event.name == "unhandled") {
        return replaceAll(event.arguments.front().value().string(), "bpel:", "");
      }
    }
    return std::nullopt;
  }

  void follow(const Path& path) {
    for (const Rule& rule : model_.rules) {
      if (valueOf(allOf(conditionsOf(rule)), path, {}).isFalse()) {
        continue;
      }
      const std::map<std::string, Expr> arguments = argumentsOf(rule, path);
      Path next{path.locations, path.written, path.condition && valueOf(rule.guard, path, arguments), path.steps + 1};
      if (next.condition.isFalse()) {
        continue;
      }
      if (const std::optional<std::string> outcome = outcomeOf(rule)) {
        outcomes_[*outcome].push_back(next.condition);
        continue;
      }
      for (const Move& move : rule.moves) {
        next.locations[move.object.value().object()] = move.to;
      }
      for (const Effect& effect : rule.effects) {
        next.written[{effect.object.value().object(), effect.field}] = valueOf(effect.value, path, arguments);
      }
      follow(next);
    }
  }

  const Model& model_;
  const xml::Node& message_;
  std::map<std::string, std::vector<Expr>> outcomes_;
};

std::map<std::string, Sort> guessesIn(const Expr& condition) {
  std::map<std::string, Sort> guesses;
  condition.visit([&](const Expr& node) {
    if (node.is(Op::Variable)) {
      guesses.emplace(node.name(), node.sort());
    }
  });
  return guesses;
}

/// Most conditions are met by their own constants, which is much quicker than the solver.
bool isMetAtRandom(const Expr& condition) {
  constexpr int tries = 200;
  std::vector<Value> values = {Value(false), Value(true), Value(std::string()), Value(std::string("x"))};
  for (int small = 0; small <= 5; ++small) {
    values.insert(values.end(), {Value(Number(small)), Value(std::to_string(small))});
  }
  condition.visit([&](const Expr& node) {
    if (node.isConstant() && !llvm::is_contained(values, node.value())) {
      values.insert(values.end(),
                    {node.value(), node.value().isNumber() ? Value(node.value().number().str()) : node.value()});
    }
  });
  const std::map<std::string, Sort> guesses = guessesIn(condition);
  std::mt19937 random(0);
  const Model none;
  for (int attempt = 0; attempt < tries; ++attempt) {
    Bindings bindings;
    for (const auto& [name, sort] : guesses) {
      std::vector<Value> fitting = values;
      std::erase_if(fitting, [own = sort](const Value& each) { return !each.fits(own); });
      bindings.emplace_back(name, fitting.empty() ? Value::defaultOf(sort) : fitting[random() % fitting.size()]);
    }
    if (evaluate(none, {}, condition, bindings).truth()) {
      return true;
    }
  }
  return false;
}

bool isUnsatisfiable(const Expr& condition) {
  if (condition.isConstant() || isMetAtRandom(condition)) {
    return condition.isFalse();
  }
  Model model;
  Builder builder(model);
  const Id object = builder.addSingleton("guesses", {});
  std::map<std::string, Expr> fields;
  for (const auto& [name, sort] : guessesIn(condition)) {
    fields[name] = builder.addField(object, name, sort, {});
    model.fields.back().arbitrary = true;
  }
  model.initially =
      condition.rewrite([&](const Expr& node) { return node.is(Op::Variable) ? fields.at(node.name()) : node; });
  // To give up can only miss a fault.
  return backends::hasNoInitialState(model, {std::chrono::steady_clock::now() + std::chrono::milliseconds(300)});
}

} // namespace
} // namespace probing

std::string Probe::str() const {
  return "schema: " + declarations + "\nmessage: " + message + "\nactivities: " + activities +
         "\nstylesheet: " + stylesheet + "\ncondition: " + condition;
}

std::string writeProcess(const Probe& probe, const Scratch& scratch) {
  scratch.write("s.xsl", probe.stylesheet);
  scratch.write("s.wsdl",
                replaceAll(wsdlReceiving({"r"}, probe.declarations), "</definitions>",
                           "<partnerLinkType xmlns='http://docs.oasis-open.org/wsbpel/2.0/plnktype' "
                           "name='Link'><role name='own' portType='t:port'/></partnerLinkType></definitions>"));
  const std::string process = std::string("<process name='p' targetNamespace='urn:p'") + probing::prefixes + R"(
    xmlns='http://docs.oasis-open.org/wsbpel/2.0/process/executable' xmlns:xsd='http://www.w3.org/2001/XMLSchema'
    xmlns:bpel='http://docs.oasis-open.org/wsbpel/2.0/process/executable'>
  <import namespace='urn:t' location='s.wsdl' importType='http://schemas.xmlsoap.org/wsdl/'/>
  <partnerLinks><partnerLink name='client' partnerLinkType='t:Link' myRole='own'/></partnerLinks>
  <variables>
    <variable name='in' messageType='t:r'/><variable name='v' element='t:r'/>
    <variable name='i' type='xsd:int'/><variable name='s' type='xsd:string'/>
  </variables>
  <sequence><receive partnerLink='client' operation='r' variable='in' createInstance='yes'/>)" +
                              probe.activities +
                              when(probe.condition, "<empty name='true'/><else><empty name='false'/></else>") +
                              "</sequence></process>";
  return scratch.write("p.bpel", process);
}

Claim claimAbout(const Probe& probe, const std::string& outcome) {
  const ir::Model model = probing::modelOf(probe);
  const std::unique_ptr<xml::Node> message = xml::parseDocument("message.xml", probe.message);
  try {
    std::map<std::string, std::vector<ir::Expr>> outcomes = probing::Execution(model, *message).run();
    if (probing::isUnsatisfiable(ir::anyOf(outcomes[outcome]))) {
      return Claim::Impossible;
    }
    return outcomes.size() == 1 ? Claim::Certain : Claim::Possible;
  } catch (const ir::Error& error) {
    // An engine says `unknown` where a run needs a number that is too long.
    if (error.diagnostic().code != ir::code::limit) {
      throw;
    }
    return Claim::Possible;
  }
}

std::string escapedForXml(const std::string& text) {
  return replaceAll(text, "<", "&lt;");
}

std::string copyOfLiteral(const std::string& document, const std::string& to) {
  return assign("<literal>" + document + "</literal>", to);
}

std::string stylesheetOf(const std::string& declarations) {
  return std::string("<xsl:stylesheet version='1.0' xmlns:xsl='http://www.w3.org/1999/XSL/Transform'") +
         probing::prefixes + ">" + declarations + "</xsl:stylesheet>";
}

} // namespace lowerc::test
