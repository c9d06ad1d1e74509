// Greedy reduction, after Zeller's delta debugging. Declarations and clauses go as lines of the printed text, so that
// the reader renumbers what is left and refuses what dangles. What is within a line is edited in the IR.
#include "tests/differential/shrinker.h"

#include "ir/core/diagnostics.h"
#include "ir/core/walk.h"
#include "tests/differential/subject.h"

#include <llvm/ADT/STLExtras.h>

#include <chrono>

namespace lowerc::test {

using namespace ir;

namespace {

/// Goes over all the edits that a model allows, and makes only the one with a given number.
class Editor {
public:
  explicit Editor(std::size_t wanted) : wanted_(wanted) {}

  /// False if there are not that many.
  bool edit(Model& model) {
    reset(model.haltsWhenStuck, false);
    for (Class& owner : model.classes) {
      for (Location& location : owner.locations) {
        reset(location.final, false);
      }
    }
    for (Field& field : model.fields) {
      reset(field.arbitrary, false);
      reset(field.initial, Value::defaultOf(field.sort));
    }
    for (Object& object : model.objects) {
      dropOne(object.values);
      lower(object.location);
    }
    for (Agent& agent : model.agents) {
      dropOne(agent.observes);
    }
    for (Group& group : model.groups) {
      dropOne(group.agents);
    }
    for (Rule& each : model.rules) {
      rule(each);
    }
    for (Monitor& each : model.monitors) {
      monitor(each);
    }
    if (!model.predicates.empty() && isNext()) {
      forEachExpr(model, [&](Expr& expr, const Place& /*place*/) { expr = model.expandPredicates(expr); });
      model.predicates.clear();
    }
    forEachExpr(model, [&](Expr& expr, const Place& /*place*/) { expr = simplified(expr); });
    return seen_ > wanted_;
  }

private:
  bool isNext() { return seen_++ == wanted_; }

  template <class Setting>
  void reset(Setting& setting, const Setting& plain) {
    if (setting != plain && isNext()) {
      setting = plain;
    }
  }

  template <class Item>
  void dropOne(std::vector<Item>& items) {
    std::erase_if(items, [&](const Item& /*item*/) { return isNext(); });
  }

  void lower(Id& position) {
    for (Id earlier = 0; earlier < position; ++earlier) {
      reset(position, earlier);
    }
  }

  void rule(Rule& rule) {
    reset(rule.agent, environment);
    reset(rule.agentParameter, none);
    reset(rule.mayHalt, false);
    if (rule.agentParameter == none) {
      dropOne(rule.parameters);
    }
    for (Parameter& parameter : rule.parameters) {
      reset(parameter.chooser, none);
      reset(parameter.approximate, Approximation());
    }
    for (Move& move : rule.moves) {
      lower(move.from);
      lower(move.to);
    }
    forEachEffect(rule.effects, [&](Effect& effect) { dropOne(effect.body); });
    dropOne(rule.events);
    for (Event& event : rule.events) {
      dropOne(event.arguments);
    }
  }

  void monitor(Monitor& monitor) {
    dropOne(monitor.parameters);
    dropOne(monitor.marked);
    for (Monitor::Edge& edge : monitor.edges) {
      lower(edge.from);
      dropOne(edge.arguments);
    }
  }

  static std::vector<Expr> simplerThan(const Expr& node) {
    std::vector<Expr> options;
    if (node.sort().is(Sort::Kind::Bool) && !node.isConstant()) {
      options = {Expr(), Expr::boolean(false)};
    } else if (node.sort().isNumeric() && node != Expr::number(0)) {
      options = {Expr::number(0), Expr::number(1)};
    }
    for (Id earlier = 0; node.is(Op::At) && earlier < node.id(); ++earlier) {
      options.push_back(Expr::at(node[0], earlier));
    }
    llvm::copy_if(node.operands(), std::back_inserter(options),
                  [&](const Expr& operand) { return node.sort().accepts(operand.sort()); });
    return options;
  }

  Expr simplified(const Expr& node) {
    for (const Expr& option : simplerThan(node)) {
      if (isNext()) {
        return option;
      }
    }
    return node.mapOperands([&](const Expr& operand) { return simplified(operand); });
  }

  std::size_t wanted_;
  std::size_t seen_ = 0;
};

class Shrinker {
public:
  Shrinker(const std::string& text, const std::function<bool(const std::string&)>& fails)
      : fails_(fails), model_(parseLir(text)), text_(plainText(model_)) {}

  std::string run() {
    for (std::string before; std::exchange(before, text_) != text_;) {
      dropLines(true);
      dropLines(false);
      editModel();
    }
    return text_;
  }

private:
  /// Words count first, so that `true` is less than `a.t`. Among equals, earlier locations are less.
  static auto sizeOf(const std::string& text) {
    const auto isBreak = [](char each) { return each == ' ' || each == '.' || each == '\n'; };
    return std::tuple(llvm::count_if(text, isBreak), text.size(), text);
  }

  bool adopt(const std::string& candidate) {
    // The interpreter can take seconds over each candidate, and a hunt has to go on.
    if (std::chrono::steady_clock::now() > deadline_ || !tried_.insert(candidate).second) {
      return false;
    }
    try {
      Model model = parseLir(candidate);
      std::string text = plainText(model);
      if (sizeOf(text) >= sizeOf(text_) || !fails_(text)) {
        return false;
      }
      model_ = std::move(model);
      text_ = std::move(text);
      return true;
    } catch (const Error&) {
      return false; // What was taken out is needed elsewhere.
    }
  }

  /// From the end, since what is declared later is seldom needed by what comes before.
  void dropLines(bool asBlocks) {
    for (std::size_t start = text_.size(); start > 0;) {
      start = text_.rfind('\n', std::min(start, text_.size()) - 2) + 1;
      const std::size_t lineEnd = text_.find('\n', start);
      const bool opensBlock = lineEnd > start && text_[lineEnd - 1] == '{';
      const bool isDeclaration = text_[start] != ' ';
      if (!text_.substr(start).starts_with("note") && isDeclaration == asBlocks) {
        const std::size_t end = isDeclaration && opensBlock ? text_.find("\n}\n", start) + 2 : lineEnd;
        adopt(text_.substr(0, start) + text_.substr(end + 1));
      }
    }
  }

  void editModel() {
    for (std::size_t edit = 0;;) {
      Model model = model_;
      try {
        if (!Editor(edit).edit(model)) {
          return;
        }
        edit += adopt(plainText(model)) ? 0 : 1;
      } catch (const Error&) {
        ++edit; // It leaves an operator with operands that do not fit.
      }
    }
  }

  const std::function<bool(const std::string&)>& fails_;
  Model model_;
  std::string text_;
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  std::set<std::string> tried_;
};

} // namespace

std::string shrink(const std::string& text, const std::function<bool(const std::string&)>& fails) {
  return Shrinker(text, fails).run();
}

} // namespace lowerc::test
