#include "frontends/registry.h"
#include "frontends/spec/read/syntax.h"
#include "ir/build/builder.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

#include <filesystem>

namespace lowerc::spec {

using namespace ir;

namespace {

class NetLowering {
public:
  NetLowering(const Net& net, const Source& source) : net_(net), source_(source) {
    model_.name = std::filesystem::path(source->name()).stem().string();
    model_.rules.reserve(net.rules.size());
    model_.outline.reserve(1 + net.counters.size() + net.rules.size());
  }

  Model run() {
    const Origin whole = originOf("net", model_.name, 0);
    root_ = whole.element;
    const Id object = builder_.addSingleton("net", whole);
    for (const Counter& counter : net_.counters) {
      const Origin origin = originOf("variable", counter.name, counter.offset, Shape::Variable);
      reads_.push_back(builder_.addField(object, counter.name, Sort::integer(), origin));
    }
    start();
    for (const NetRule& rule : net_.rules) {
      addRule(rule);
    }
    const Place place = source_->placeAt(net_.targetOffset);
    model_.queries.push_back({.name = "target-unreachable",
                              .claim = FairFormula{locatedAt(place, [&] { return neverTarget(); })},
                              .origin = {place}});
    return std::move(model_);
  }

private:
  Origin originOf(const char* kind, const std::string& name, std::size_t offset, Shape shape = Shape::Plain) {
    const Place place = source_->placeAt(offset);
    return {place, builder_.addElement(kind, name, place, root_, shape)};
  }

  /// `counter op number`. The rules of a large net repeat few of these many times.
  Expr withNumber(Op op, Id counter, std::int64_t number) {
    const auto [entry, isNew] = made_.try_emplace({static_cast<int>(op), counter, number});
    if (isNew) {
      entry->second = Expr::apply(op, {reads_[counter], Expr::number(number)});
    }
    return entry->second;
  }

  std::vector<Expr> conditionsOf(const Conjunction& conjunction) {
    std::vector<Expr> conditions;
    conditions.reserve(conjunction.size());
    for (const Constraint& each : conjunction) {
      conditions.push_back(withNumber(each.isExact() ? Op::Equal : Op::GreaterEqual, each.counter, each.low));
      if (each.high && !each.isExact()) {
        conditions.push_back(withNumber(Op::LessEqual, each.counter, *each.high));
      }
    }
    return conditions;
  }

  void start() {
    std::vector<Constraint> starts(net_.counters.size());
    for (const Constraint& each : net_.start) {
      starts[each.counter] = each;
    }
    Conjunction open;
    for (Id counter = 0; counter < countOf(starts); ++counter) {
      Field& field = model_.fields[reads_[counter].id()];
      field.arbitrary = !starts[counter].isExact();
      if (field.arbitrary) {
        open.push_back({counter, starts[counter].low, starts[counter].high});
      } else {
        field.initial = Number(starts[counter].low);
      }
    }
    model_.initially = allOf(conditionsOf(open));
  }

  /// A balanced tree, so that a transfer from many counters stays shallow.
  Expr totalOf(llvm::ArrayRef<Id> counters) const {
    if (counters.size() == 1) {
      return reads_[counters.front()];
    }
    const std::size_t half = (counters.size() + 1) / 2;
    return Expr::apply(Op::Add, {totalOf(counters.take_front(half)), totalOf(counters.drop_front(half))});
  }

  Expr valueOf(const Update& update) {
    if (update.sources.empty()) {
      return Expr::number(update.constant);
    }
    if (update.constant == 0) {
      return totalOf(update.sources);
    }
    const Op op = update.constant > 0 ? Op::Add : Op::Subtract;
    if (update.sources.size() == 1) {
      return withNumber(op, update.sources.front(), std::abs(update.constant));
    }
    return Expr::apply(op, {totalOf(update.sources), Expr::number(std::abs(update.constant))});
  }

  static bool mayGoNegative(const Update& update, const Conjunction& guard) {
    std::int64_t least = update.constant;
    for (const Id source : update.sources) {
      for (const Constraint& test : guard) {
        if (least < 0 && test.counter == source) {
          least += test.low;
        }
      }
    }
    return least < 0;
  }

  void addRule(const NetRule& written) {
    Rule rule{.name = "rule_" + std::to_string(model_.rules.size() + 1)};
    rule.origin = originOf("rule", rule.name, written.offset);
    std::vector<Expr> conditions = conditionsOf(written.guard);
    rule.effects.reserve(written.updates.size());
    for (const Update& update : written.updates) {
      rule.effects.push_back(Effect::assign(reads_[update.counter], valueOf(update)));
      if (mayGoNegative(update, written.guard)) {
        conditions.push_back(atLeast(totalOf(update.sources), Expr::number(-update.constant)));
      }
    }
    rule.guard = allOf(std::move(conditions));
    builder_.addRule(std::move(rule));
  }

  Formula neverTarget() {
    const auto isReached = [&](const Conjunction& target) { return allOf(conditionsOf(target)); };
    return Formula::apply(AG, {!anyOf(mapToVector(net_.targets, isReached))});
  }

  const Net& net_;
  const Source& source_;
  Model model_;
  Builder builder_{model_};
  Id root_ = none;
  std::vector<Expr> reads_;
  llvm::DenseMap<std::tuple<int, Id, std::int64_t>, Expr> made_;
};

frontends::Lowered lowerNet(const frontends::Request& request, Warnings& warnings) {
  const Source source = decodeLeniently(request.files.front(), readBytes(request.files.front()));
  const Net net = readNet(source);
  checkHints(net, source, warnings);
  return {NetLowering(net, source).run()};
}

} // namespace

frontends::Frontend frontend() {
  return {.names = {"spec"}, .description = "this is a net", .extensions = {".spec"}, .lower = lowerNet};
}

} // namespace lowerc::spec
