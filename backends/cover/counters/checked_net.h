// What the checks of a certificate work on. They share only the translation into a net with the engine: how a
// transition fires, forwards and backwards, they work out again, in exact arithmetic.
#pragma once

#include "backends/cover/counters/net.h"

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
};

struct Action {
  Condition guard;
  /// The new value of each place that changes.
  std::map<ir::Id, Sum> updates;
  std::string name;
};

[[noreturn]] void reject(const std::string& why);
/// Stands for any number, and is larger than those that a net or a certificate can name.
inline ir::Number anyNumber() {
  return omega;
}
ir::Number amountAt(const Amounts& amounts, ir::Id place);
/// Takes time by the size of `amounts`.
ir::Number dot(const Amounts& weights, const Amounts& amounts);
bool covers(const Amounts& larger, const Amounts& smaller);
bool staysWithin(const Amounts& amounts, const Amounts& high);
const llvm::json::Array& listIn(const llvm::json::Object& certificate, const std::string& key);

/// The net without the places that the certificate calls empty, once that is confirmed.
class LiveNet {
public:
  LiveNet(const ir::Model& model, const Net& net, const llvm::json::Array& empty);

  Amounts read(const llvm::json::Value* value, bool allowsAny = false) const;
  std::string show(const Amounts& amounts) const;

  /// In a start, a place that `high` lacks has zero.
  std::vector<Condition> starts;
  std::vector<Condition> targets;
  std::vector<Action> actions;

private:
  ir::Id placeNamed(llvm::StringRef name) const;
  bool hasEmptyPlace(const Vector& vector) const;
  void addAction(const Transition& transition, const std::string& name);

  const Net& net_;
  llvm::StringMap<ir::Id> places_;
  std::set<ir::Id> empty_;
};

void checkBasis(const LiveNet& net, const llvm::json::Object& certificate);
void checkReachable(const LiveNet& net, const llvm::json::Array& markings);

} // namespace lowerc::backends::counters::checking
