// It works on the IR, so that no family has to know of agents or of the kinds of query.
#include "tests/support/random_questions.h"

#include "ir/analysis/verifier.h"
#include "ir/build/builder.h"
#include "ir/core/diagnostics.h"
#include "ir/core/walk.h"
#include "ir/semantics/views.h"
#include "ir/text/lir.h"
#include "passes/common/select.h"
#include "tests/support/program.h"
#include "tests/support/random_queries.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace lowerc::test {

using namespace ir;

namespace {

constexpr const char* assumption = "monitor granted { states u0, u1, u2 exclude u2 {EDGES} }\n";

class Questioner {
public:
  Questioner(const std::string& text, unsigned seed) : model_(parseLir(text)), random_(seed) {}

  std::string run() {
    constexpr std::size_t ownQueries = 2;
    constexpr std::size_t addedQueries = 4;
    const std::vector<Expr> conditions = stateConditions();
    std::vector<Id> kept(model_.queries.size());
    std::iota(kept.begin(), kept.end(), 0);
    llvm::shuffle(kept.begin(), kept.end(), random_);
    kept.resize(std::min(kept.size(), ownQueries));
    model_ = passes::selectQueries(model_, kept);
    if (!oneIn(4)) {
      limitCreations();
    }
    if (findNamed(model_.agents, "a") == none) {
      addAgents();
    }
    addAtoms(conditions);
    if (oneIn(12)) {
      model_.initially = model_.initially && oneOf(conditions);
    }
    model_.haltsWhenStuck = model_.haltsWhenStuck || oneIn(16);
    std::string text = print(model_) + groups();
    if (oneIn(8)) {
      text += Expander(grammar_, random_()).expand(oneIn(2) ? "fair {ATOM}\n" : assumption);
    }
    const std::size_t first = below(queryKinds.size());
    for (std::size_t index = 0; index < addedQueries; ++index) {
      const std::size_t kind = (first + index * queryKinds.size() / addedQueries) % queryKinds.size();
      text += query(queryKinds[kind], index);
    }
    // What agents know and can do is where calls and new objects need most care.
    if (!madeClasses().empty()) {
      text += query("knows", addedQueries) + query(oneIn(2) ? "knows" : "uniformly", addedQueries + 1);
    }
    return text;
  }

private:
  std::size_t below(std::size_t count) { return random_() % count; }
  bool oneIn(std::size_t count) { return below(count) == 0; }
  Expr oneOf(const std::vector<Expr>& options) { return options[below(options.size())]; }

  std::set<Id> madeClasses() const {
    std::set<Id> classes;
    for (const Rule& rule : model_.rules) {
      for (const Effect& effect : llvm::make_filter_range(rule.effects, std::mem_fn(&Effect::creates))) {
        classes.insert(effect.owner);
      }
    }
    return classes;
  }

  std::vector<Expr> conditionsOn(const Expr& object) const {
    const Class& owner = model_.classes[object.sort().id];
    std::vector<Expr> conditions;
    conditions.reserve(owner.locations.size() + owner.fields.size());
    for (Id location = 0; location < countOf(owner.locations); ++location) {
      conditions.push_back(Expr::at(object, location));
    }
    for (const Id id : owner.fields) {
      const Field& field = model_.fields[id];
      conditions.push_back(equal(Expr::field(object, id, field.sort), Expr::constant(field.initial, field.sort)));
    }
    return conditions;
  }

  /// Those of the family's own queries, and one for each location and field.
  std::vector<Expr> stateConditions() const {
    std::vector<Expr> conditions;
    const auto collect = [&](const Expr& condition) {
      if (!condition.isConstant()) {
        conditions.push_back(model_.expandPredicates(condition));
      }
    };
    for (const Query& query : model_.queries) {
      forEachQueryExpr(query, collect);
    }
    for (Id object = 0; object < countOf(model_.objects); ++object) {
      llvm::append_range(conditions, conditionsOn(model_.objectExpr(object)));
    }
    for (const Id owner : madeClasses()) {
      for (const Expr& condition : conditionsOn(Expr::variable("some", Sort::ref(owner)))) {
        conditions.push_back(Expr::quantifier(Op::Exists, "some", owner, condition));
      }
    }
    return conditions;
  }

  /// So that the interpreter can see every state.
  void limitCreations() {
    const auto creates = [](const Rule& rule) { return llvm::any_of(rule.effects, std::mem_fn(&Effect::creates)); };
    if (llvm::none_of(model_.rules, creates)) {
      return;
    }
    Builder builder(model_);
    const int most = oneIn(2) ? 2 : 3;
    const Expr used = builder.addField(builder.addSingleton("quota", {}), "used", Sort::range(0, most), {});
    for (Rule& rule : llvm::make_filter_range(model_.rules, creates)) {
      rule.guard = rule.guard && Expr::apply(Op::Less, {used, Expr::number(most)});
      assign(rule, used, Expr::apply(Op::Add, {used, Expr::number(1)}));
    }
  }

  Agent randomAgent(const std::string& name) {
    Agent agent{.name = name};
    for (Id object = 0; object < countOf(model_.objects); ++object) {
      llvm::copy_if(model_.cellsOf(object), std::back_inserter(agent.observes),
                    [&](const Cell& cell) { return oneIn(cell.field == none ? 2 : 4); });
    }
    for (const Id owner : madeClasses()) {
      if (oneIn(3)) {
        ClassView& view = agent.observesClasses.emplace_back(ClassView{owner});
        llvm::copy_if(model_.classes[owner].fields, std::back_inserter(view.fields), [&](Id) { return oneIn(2); });
      }
    }
    return agent;
  }

  static void observeNamedCells(const Rule& rule, Agent& agent) {
    const auto observe = [&](const Expr& object, Id field) {
      if (object.isConstant() && object.value().object() != none) {
        agent.observes.push_back({object.value().object(), field});
      }
    };
    for (const Move& move : rule.moves) {
      observe(move.object, none);
    }
    rule.guard.visit([&](const Expr& node) {
      if (node.is(Op::At) || node.is(Op::Field)) {
        observe(node[0], node.is(Op::At) ? none : node.id());
      }
    });
  }

  /// The verifier says which rules an agent may have, so all that it lets pass is tried.
  void addAgents() {
    const std::array agents = {append(model_.agents, randomAgent("a")), append(model_.agents, randomAgent("b"))};
    if (oneIn(8)) {
      model_.agents[environment] = randomAgent(model_.agents[environment].name);
    }
    for (std::size_t id = 0; id < model_.rules.size(); ++id) {
      if (model_.rules[id].marksBound() || oneIn(4)) {
        continue;
      }
      Model changed = model_;
      Rule& rule = changed.rules[id];
      const Id agent = agents[below(agents.size())];
      if (!rule.parameters.empty() && rule.parameters.front().sort.is(Sort::Kind::Ref) && oneIn(3)) {
        rule.agentParameter = 0;
      } else {
        rule.agent = agent;
      }
      if (oneIn(2)) {
        observeNamedCells(rule, changed.agents[agent]);
      }
      observeMovedClasses(changed);
      try {
        verifyObservations(changed);
        model_ = std::move(changed);
      } catch (const Error&) {
        continue; // The rule stays the environment's.
      }
    }
  }

  void addAtoms(const std::vector<Expr>& conditions) {
    constexpr int atoms = 5;
    Builder builder(model_);
    for (int made = 0; made < atoms; ++made) {
      builder.addPredicate("atom" + std::to_string(made), oneOf(conditions), {});
      grammar_["ATOM"].push_back(model_.predicates.back().name);
    }
    grammar_["TRIGGER"] = {"when {ATOM}", "when {RARE}"};
    for (const Rule& rule : model_.rules) {
      for (const Event& event : rule.events) {
        grammar_["TRIGGER"].push_back("on " + event.name);
      }
    }
    grammar_["EDGES"] = {"u0 -> u1 {TRIGGER} u1 -> u2 {TRIGGER}", "u0 -> u2 {TRIGGER}",
                         "u0 -> u1 {TRIGGER} u1 -> u2 {TRIGGER} u1 -> u0 {TRIGGER}"};
    grammar_["BLIND"] = {"ua", "ua", "ub", "uab", "uae"};
    grammar_["UNIFORMLY"] = {"<{BLIND}> F {ATOM}", "<{BLIND}> G {ATOM}", "<{BLIND}> F {RARE}",
                             "EF ({ATOM} and <{BLIND}> X {ATOM})", "AG <{BLIND}> ({ATOM} U {ATOM})"};
    grammar_["WHO"] = {"a", "b"};
    grammar_["KNOWS"] = {"{EPISTEMIC}", "AG not K({WHO}, {ATOM})", "AG not K({WHO}, not {ATOM})",
                         "AG ({ATOM} -> K({WHO}, {ATOM}))", "AG (K({WHO}, {ATOM}) or K({WHO}, not {ATOM}))"};
    grammar_ = withQueries(grammar_);
  }

  std::string groups() {
    return (model_.groups.empty() ? grammar_.at("GROUPS").front() : "") +
           "group ua { a } uniform\ngroup ub { b } uniform\ngroup uab { a, b } uniform\n"
           "group uae { a, Environment } uniform\n";
  }

  std::string query(const std::string& kind, std::size_t index) {
    static const std::map<std::string, std::string> monitors = {
        {"forbids", "never u2"}, {"accepts", "accept u0, u1"}, {"reaches", "reach u2"}};
    static const std::map<std::string, std::string> formulas = {
        {"deadlock", "deadlock_free"}, {"invariant", "{INVARIANT}"}, {"goal", "{GOAL}"},
        {"branching", "{BRANCHING}"},  {"linear", "{LINEAR}"},       {"fairly", "{FAIRLY}"},
        {"knows", "{KNOWS}"},          {"can", "{STRATEGIC}"},       {"uniformly", "{UNIFORMLY}"}};
    const std::string name = kind + std::to_string(index);
    const std::string text = formulas.contains(kind) ? "query " + name + " = " + formulas.at(kind)
                                                     : "monitor " + name + " { states u0, u1, u2 " + monitors.at(kind) +
                                                           " {EDGES} }\nquery " + name + " = monitor " + name;
    return Expander(grammar_, random_()).expand(text) + "\n";
  }

  Model model_;
  std::mt19937 random_;
  Grammar grammar_;
};

} // namespace

std::string withAnyQuestions(const std::string& text, unsigned seed) {
  return Questioner(text, seed).run();
}

} // namespace lowerc::test
