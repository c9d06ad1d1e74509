#include "backends/engines/cover/counters/checked_net.h"

#include "ir/core/diagnostics.h"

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

Action actionOf(const ir::Model& model, const Transition& transition) {
  Action action{{amountsOf(transition.guard.low), amountsOf(transition.guard.high)}};
  const Id rule = transition.step.rule;
  action.name = rule == ir::none ? "a choice at the start" : ir::inQuotes(model.rules[rule].name);
  for (const auto& [place, shift] : transition.shifts) {
    action.updates[place] = {{{place, 1}}, shift};
  }
  for (const Transfer& transfer : transition.transfers) {
    action.updates[transfer.place] = {amountsOf(transfer.sources), transfer.constant};
  }
  return action;
}

Number naturalIn(const llvm::json::Value& value) {
  const Count count = value.getAsInteger().getValueOr(-1);
  if (count < 0 || count == omega) {
    reject("a number of tokens is not a natural number below 2^63 - 1");
  }
  return count;
}

} // namespace

void reject(const std::string& why) {
  throw ir::Error(ir::code::badCertificate, {}, why);
}

Amounts withoutZeros(Amounts amounts) {
  std::erase_if(amounts, [](const auto& entry) { return entry.second == 0; });
  return amounts;
}

Number dot(const Amounts& weights, const Amounts& amounts) {
  Number sum;
  for (const auto& [place, amount] : amounts) {
    if (const Number* weight = ir::lookupOrNull(weights, place)) {
      sum = sum + *weight * amount;
    }
  }
  return sum;
}

bool covers(const Amounts& larger, const Amounts& smaller) {
  return llvm::all_of(smaller, [&](const auto& each) { return amountAt(larger, each.first) >= each.second; });
}

bool staysWithin(const Amounts& amounts, const Amounts& high) {
  return llvm::all_of(high, [&](const auto& bound) { return amountAt(amounts, bound.first) <= bound.second; });
}

const llvm::json::Array& asList(const llvm::json::Value* value, const std::string& what) {
  if (value == nullptr || value->getAsArray() == nullptr) {
    reject(what + " is missing, or no list");
  }
  return *value->getAsArray();
}

bool Condition::allowsMore(Id place) const {
  const auto bound = high.find(place);
  return bound == high.end() || bound->second > amountAt(low, place);
}

Amounts Action::after(const Amounts& before) const {
  const auto isAny = [&](const auto& source) { return amountAt(before, source.first) == anyNumber(); };
  Amounts next = before;
  for (const auto& [place, sum] : updates) {
    next[place] = llvm::any_of(sum.weights, isAny) ? anyNumber() : dot(before, sum.weights) + sum.constant;
    if (next[place] >= anyNumber() && llvm::none_of(sum.weights, isAny)) {
      reject(name + " makes a count outgrow 63 bits");
    }
  }
  return withoutZeros(std::move(next));
}

LiveNet::LiveNet(const ir::Model& model, const Net& net, const llvm::json::Object& certificate)
    : net_(net), apart_(net.places.size()) {
  for (Id place = 0; place < ir::countOf(net.places); ++place) {
    places_[net.places[place].name] = place;
  }
  readExclusions(certificate);
  for (const Start& start : net.starts) {
    starts.push_back({amountsOf(start.least), amountsOf(start.most)});
    if (excludes(starts.back().high)) {
      reject("a start marks a place that is called empty, or two that are called exclusive");
    }
  }
  for (const Box& target : net.targets) {
    if (!excludes(amountsOf(target.low))) {
      targets.push_back({amountsOf(target.low), amountsOf(target.high)});
    }
  }
  for (const Transition& transition : net.transitions) {
    if (excludes(amountsOf(transition.guard.low))) {
      continue;
    }
    for (auto& [place, sum] : actions.emplace_back(actionOf(model, transition)).updates) {
      std::erase_if(sum.weights, [&](const auto& source) { return empty_.contains(source.first); });
    }
    checkKeepsExclusions(actions.back());
  }
}

void LiveNet::readExclusions(const llvm::json::Object& certificate) {
  for (const llvm::json::Value& name : asList(certificate.get("empty"), "'empty'")) {
    empty_.insert(placeNamed(name));
  }
  const llvm::json::Object* exclusive = certificate.getObject("exclusive");
  if (exclusive == nullptr) {
    reject("'exclusive' is missing, or no object");
  }
  for (const auto& [name, others] : *exclusive) {
    const Id place = placeNamed(name.str());
    for (const llvm::json::Value& otherName : asList(&others, "what a place excludes")) {
      const Id other = placeNamed(otherName);
      apart_[place].insert(other);
      apart_[other].insert(place);
    }
  }
}

bool LiveNet::excludes(const Amounts& amounts) const {
  for (const auto& [place, amount] : amounts) {
    const auto isApart = [&, own = place, count = amount](const auto& other) {
      return (other.first != own || count > 1) && apart_[own].contains(other.first);
    };
    if (empty_.contains(place) || (!apart_[place].empty() && llvm::any_of(amounts, isApart))) {
      return true;
    }
  }
  return false;
}

// An exclusion is about at most two tokens, and each comes from the guard's lower bounds or from one token more. One
// that the action leaves alone matters only if it is exclusive with a place that the action changes.
void LiveNet::checkKeepsExclusions(const Action& action) const {
  std::set<Id> moved;
  std::set<Id> relevant = {ir::none};
  for (const auto& [place, sum] : action.updates) {
    bool gains = sum.constant > 0;
    for (const auto& [source, weight] : sum.weights) {
      if (source != place || weight > 1) {
        moved.insert(source);
        gains = true;
      }
    }
    if (gains) {
      relevant.insert(apart_[place].begin(), apart_[place].end());
    }
  }
  relevant.insert(moved.begin(), moved.end());
  moved.insert(ir::none);
  const auto isPossible = [&](const Amounts& before) {
    return staysWithin(before, action.guard.high) && !excludes(before);
  };
  const auto withOneMore = [](Amounts amounts, Id place) {
    if (place != ir::none) {
      amounts[place] = amounts[place] + 1;
    }
    return amounts;
  };
  std::erase_if(relevant, [&](Id place) { return !isPossible(withOneMore(action.guard.low, place)); });
  for (const Id first : moved) {
    for (const Id second : relevant) {
      const Amounts before = withOneMore(withOneMore(action.guard.low, first), second);
      if (isPossible(before) && excludes(action.after(before))) {
        reject(action.name + " leads from " + show(before) +
               " to a token in a place that is called empty, or in two that are called exclusive");
      }
    }
  }
}

Condition LiveNet::readBox(const llvm::json::Value* value) const {
  Condition box;
  for (const llvm::json::Value& entry : asList(value, "a vector")) {
    const llvm::json::Array alone{entry};
    const llvm::json::Array& parts = entry.getAsArray() != nullptr ? *entry.getAsArray() : alone;
    if (parts.empty() || parts.size() > 3) {
      reject("an entry of a vector is not a place with at most two numbers");
    }
    const Id place = placeNamed(parts[0]);
    box.low[place] = parts.size() == 1 ? 1 : parts[1] == "any" ? anyNumber() : naturalIn(parts[1]);
    if (parts.size() == 3) {
      box.high[place] = naturalIn(parts[2]);
    }
  }
  box.low = withoutZeros(std::move(box.low));
  return box;
}

Amounts LiveNet::readVector(const llvm::json::Value* value) const {
  Condition box = readBox(value);
  if (!box.high.empty()) {
    reject("only the basis can have upper bounds");
  }
  return std::move(box.low);
}

std::string LiveNet::show(const Amounts& amounts) const {
  std::vector<std::string> parts;
  for (const auto& [place, amount] : amounts) {
    parts.push_back(net_.places[place].name + ": " + (amount == anyNumber() ? "any" : amount.str()));
  }
  return "{" + ir::join(parts, ", ") + "}";
}

Id LiveNet::placeNamed(const llvm::json::Value& name) const {
  const llvm::StringRef text = name.getAsString().getValueOr("");
  const auto found = places_.find(text);
  if (found == places_.end()) {
    reject("the model has no place " + ir::inQuotes(text.str()));
  }
  return found->second;
}

} // namespace lowerc::backends::counters::checking
