// What the checks of a certificate work on. They share only the translation into a net with the engine: how a
// transition fires, forwards and backwards, they work out again, in exact arithmetic.
#pragma once

#include "backends/engines/cover/counters/net.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/JSON.h>

#include <map>
#include <set>

namespace lowerc::backends::counters::checking {

/// By place. One that is missing has zero.
using Amounts = std::map<ir::Id, ir::Number>;

struct Sum {
  Amounts weights;
  ir::Number constant;
};

struct Condition {
  Amounts low;
  /// A place that is missing has no bound.
  Amounts high;

  /// Whether the place may have more than its lower bound.
  bool allowsMore(ir::Id place) const;
  auto operator<=>(const Condition& other) const = default;
};

struct Action {
  Condition guard;
  /// The new value of each place that changes.
  std::map<ir::Id, Sum> updates;
  std::string name;

  Amounts after(const Amounts& before) const;
};

[[noreturn]] void reject(const std::string& why);
/// Stands for any number, and is larger than those that a net or a certificate can name.
inline ir::Number anyNumber() {
  return omega;
}
inline ir::Number amountAt(const Amounts& amounts, ir::Id place) {
  return ir::lookupOr(amounts, place, 0);
}
Amounts withoutZeros(Amounts amounts);
/// Takes time by the size of `amounts`.
ir::Number dot(const Amounts& weights, const Amounts& amounts);
bool covers(const Amounts& larger, const Amounts& smaller);
bool staysWithin(const Amounts& amounts, const Amounts& high);
const llvm::json::Array& asList(const llvm::json::Value* value, const std::string& what);

/// The net without what the certificate's empty and exclusive places make impossible, once those are confirmed.
class LiveNet {
public:
  LiveNet(const ir::Model& model, const Net& net, const llvm::json::Object& certificate);

  /// Whether these tokens include one in an empty place, or two in exclusive ones.
  bool excludes(const Amounts& amounts) const;
  Condition readBox(const llvm::json::Value* value) const;
  Amounts readVector(const llvm::json::Value* value) const;
  std::string show(const Amounts& amounts) const;
  ir::Id placeCount() const { return ir::countOf(net_.places); }

  /// In a start, a place that `high` lacks has zero.
  std::vector<Condition> starts;
  std::vector<Condition> targets;
  std::vector<Action> actions;

private:
  ir::Id placeNamed(const llvm::json::Value& name) const;
  void readExclusions(const llvm::json::Object& certificate);
  void checkKeepsExclusions(const Action& action) const;

  const Net& net_;
  llvm::StringMap<ir::Id> places_;
  std::set<ir::Id> empty_;
  std::vector<std::set<ir::Id>> apart_;
};

void checkBasis(const LiveNet& net, const llvm::json::Object& certificate);
void checkReachable(const LiveNet& net, const llvm::json::Array& markings);

} // namespace lowerc::backends::counters::checking
