#include "backends/cover/counters/checked_net.h"

#include "ir/diagnostics.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::backends::counters::checking {

using ir::Id;
using ir::Number;

namespace {

Amounts amountsOf(const Vector& vector) {
  Amounts amounts;
  for (const auto& [place, count] : vector) {
    amounts[place] = count;
  }
  return amounts;
}

} // namespace

void reject(const std::string& why) {
  throw ir::Error(ir::code::badCertificate, {}, why);
}

Number amountAt(const Amounts& amounts, Id place) {
  const auto found = amounts.find(place);
  return found == amounts.end() ? 0 : found->second;
}

Number dot(const Amounts& weights, const Amounts& amounts) {
  Number sum;
  for (const auto& [place, amount] : amounts) {
    const auto weight = weights.find(place);
    sum = weight == weights.end() ? sum : sum + weight->second * amount;
  }
  return sum;
}

bool covers(const Amounts& larger, const Amounts& smaller) {
  return llvm::all_of(smaller, [&](const auto& each) { return amountAt(larger, each.first) >= each.second; });
}

bool staysWithin(const Amounts& amounts, const Amounts& high) {
  return llvm::all_of(high, [&](const auto& bound) { return amountAt(amounts, bound.first) <= bound.second; });
}

const llvm::json::Array& listIn(const llvm::json::Object& certificate, const std::string& key) {
  const llvm::json::Array* list = certificate.getArray(key);
  if (list == nullptr) {
    reject("there is no list " + ir::inQuotes(key));
  }
  return *list;
}

LiveNet::LiveNet(const ir::Model& model, const Net& net, const llvm::json::Array& empty) : net_(net) {
  for (Id place = 0; place < ir::countOf(net.places); ++place) {
    places_[net.places[place].name] = place;
  }
  for (const llvm::json::Value& name : empty) {
    empty_.insert(placeNamed(name.getAsString().getValueOr("")));
  }
  for (const Start& start : net.starts) {
    if (hasEmptyPlace(start.most)) {
      reject("a place that is called empty can start with a token");
    }
    starts.push_back({amountsOf(start.least), amountsOf(start.most)});
  }
  for (const Box& target : net.targets) {
    if (!hasEmptyPlace(target.low)) {
      targets.push_back({amountsOf(target.low), amountsOf(target.high)});
    }
  }
  for (const Transition& transition : net.transitions) {
    if (const Id rule = transition.step.rule; !hasEmptyPlace(transition.guard.low)) {
      addAction(transition, rule == ir::none ? "a choice at the start" : ir::inQuotes(model.rules[rule].name));
    }
  }
}

Amounts LiveNet::read(const llvm::json::Value* value, bool allowsAny) const {
  if (value == nullptr || value->getAsObject() == nullptr) {
    reject("a vector is not an object of places and numbers");
  }
  Amounts amounts;
  for (const auto& [name, amount] : *value->getAsObject()) {
    const bool isAny = allowsAny && amount == "any";
    const Count count = isAny ? omega : amount.getAsInteger().getValueOr(0);
    if (count <= 0 || (count == omega && !isAny)) {
      reject("the number for " + ir::inQuotes(name.str()) + " is not a positive integer");
    }
    amounts[placeNamed(name)] = count;
  }
  return amounts;
}

std::string LiveNet::show(const Amounts& amounts) const {
  std::vector<std::string> parts;
  for (const auto& [place, amount] : amounts) {
    parts.push_back(net_.places[place].name + ": " + (amount == anyNumber() ? "any" : amount.str()));
  }
  return "{" + ir::join(parts, ", ") + "}";
}

Id LiveNet::placeNamed(llvm::StringRef name) const {
  const auto found = places_.find(name);
  if (found == places_.end()) {
    reject("the model has no place " + ir::inQuotes(name.str()));
  }
  return found->second;
}

bool LiveNet::hasEmptyPlace(const Vector& vector) const {
  return llvm::any_of(vector, [&](const Tokens& tokens) { return empty_.contains(tokens.place); });
}

void LiveNet::addAction(const Transition& transition, const std::string& name) {
  Action action{{amountsOf(transition.guard.low), amountsOf(transition.guard.high)}, {}, name};
  for (const auto& [place, shift] : transition.shifts) {
    action.updates[place] = {{{place, 1}}, shift};
  }
  for (const Transfer& transfer : transition.transfers) {
    action.updates[transfer.place] = {amountsOf(transfer.sources), transfer.constant};
  }
  for (auto& [place, sum] : action.updates) {
    std::erase_if(sum.weights, [&](const auto& source) { return empty_.contains(source.first); });
    if (empty_.contains(place) && (sum.constant > 0 || !sum.weights.empty())) {
      reject(name + " can put a token in " + ir::inQuotes(net_.places[place].name) + ", which is called empty");
    }
  }
  actions.push_back(std::move(action));
}

} // namespace lowerc::backends::counters::checking
