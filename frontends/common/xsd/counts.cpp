// Chooses how many children of each name valid input has. Every combination of the choices is valid, so nothing has
// to be assumed of several of them together.
#include "frontends/common/trees/lists.h"
#include "frontends/common/xsd/input_choices.h"
#include "ir/build/expressions.h"
#include "ir/core/ranges.h"

namespace lowerc::xml {

using namespace ir;

namespace {

const Shape& firstIntervalIn(const Shape& shape) {
  return shape.parts.empty() ? shape : firstIntervalIn(shape.parts.front());
}

} // namespace

std::string pathOfItem(const InputSite& parent, const QName& name, int position) {
  return parent.path + "/" + name.local + (position > 1 ? "[" + std::to_string(position) + "]" : "");
}

Unknown unknownOpenContent(const InputSite& site) {
  const std::string subject = inQuotes(site.qualifier + site.path);
  if (!site.whyUndefined.empty()) {
    return {site.whyUndefined + ", so what " + subject + " holds is not known", site.place, true};
  }
  return {"the schema leaves open what " + subject + " holds, so any named piece of it may be there or not",
          site.place};
}

Expr clamped(const Expr& number, Occurs interval) {
  if (interval.least == interval.most) {
    return Expr::number(interval.least);
  }
  return ifThenElse(isAtLeast(number, interval.least) && atMost(number, Expr::number(interval.most)), number,
                    Expr::number(interval.least));
}

int ChosenCounts::add(const Projection& projection) {
  Added& added = added_.emplace_back(Added{projection});
  unfold(projection.shape, Expr(), added);
  return static_cast<int>(added_.size()) - 1;
}

Expr ChosenCounts::choiceFor(const Shape& shape) {
  for (const auto& [known, choice] : alternatives_) {
    if (known == shape) {
      return choice;
    }
  }
  const bool isOptional = shape.parts.size() == 2 && shape.parts.back().isNothing();
  const Expr choice = isOptional ? ifThenElse(choices_.choose(site_.path + " content?", Sort::boolean()),
                                              Expr::number(1), Expr::number(2))
                                 : choices_.choose(site_.path + " choice", Sort::range(1, std::ssize(shape.parts)));
  return alternatives_.emplace_back(shape, choice).second;
}

void ChosenCounts::unfold(const Shape& shape, const Expr& isActive, Added& added) {
  if (shape.kind == Shape::Kind::Between) {
    added.intervals[shape.name].push_back({isActive, shape.occurs});
    Occurs& span = spans_.try_emplace(shape.name, shape.occurs).first->second;
    span = {std::min(span.least, shape.occurs.least), std::max(span.most, shape.occurs.most)};
    return;
  }
  const bool chooses = shape.kind != Shape::Kind::AllOf && !shape.parts.empty();
  const Expr choice = chooses ? choiceFor(shape) : Expr();
  for (int index = 0; index < std::ssize(shape.parts); ++index) {
    const Shape& part = shape.parts[index];
    Expr isTaken = chooses ? equal(choice, Expr::number(index + 1)) : Expr();
    if (shape.kind == Shape::Kind::SomeOf) {
      isTaken = isTaken || hasOptional(added, firstIntervalIn(part).name, 0);
    }
    unfold(part, isActive && isTaken, added);
  }
}

Expr ChosenCounts::isUnusual() {
  if (!isUnusual_) {
    isUnusual_ = site_.whyUndefined.empty() ? Expr() : choices_.choose(site_.path + " is in doubt", Sort::boolean());
  }
  return *isUnusual_;
}

Expr ChosenCounts::hasOptional(const Added& added, const QName& name, int position) {
  return getOrCreate(optional_, {name, position, isApproximate(added, name)}, [&] {
    if (!isApproximate(added, name)) {
      return choices_.choose(pathOfItem(site_, name, position) + "?", Sort::boolean());
    }
    const Expr approximated = choices_.approximate(Sort::boolean(), unknownOpenContent(site_));
    return position <= 1 ? !isUnusual() || approximated : isUnusual() && approximated;
  });
}

Expr ChosenCounts::number(const Added& added, const QName& name) {
  constexpr int smallRange = 8;
  return getOrCreate(numbers_, {name, isApproximate(added, name)}, [&] {
    const Occurs span = spans_.at(name);
    if (isApproximate(added, name)) {
      const Expr approximated = choices_.approximate(Sort::integer(), unknownOpenContent(site_));
      return clamped(ifThenElse(isUnusual(), approximated, Expr::number(1)), span);
    }
    const bool isSmall = span.most - span.least <= smallRange;
    Expr chosen = choices_.choose("count(" + pathOfItem(site_, name, 1) + ")",
                                  isSmall ? Sort::range(span.least, span.most) : Sort::integer());
    if (!isSmall) {
      choices_.assume(isAtLeast(chosen, span.least) && atMost(chosen, Expr::number(span.most)));
    }
    return chosen;
  });
}

Expr ChosenCounts::has(int projection, const QName& name, int position, Occurs limits) {
  Added& added = added_[projection];
  if (position <= limits.least || position > limits.most) {
    return Expr::boolean(position <= limits.least);
  }
  if (goesByNumber(name) && position > question_.names.at(name).cap) {
    return isAtLeast(count(projection, name, limits), position);
  }
  std::vector<Expr> ways;
  for (const auto& [isActive, occurs] : added.intervals[name]) {
    if (position > occurs.most) {
      continue;
    }
    std::vector<Expr> conditions = {isActive};
    if (goesByNumber(name) && position > occurs.least) {
      const Expr chosen = number(added, name);
      conditions.push_back(isAtLeast(chosen, position) &&
                           (occurs.most < spans_.at(name).most ? atMost(chosen, Expr::number(occurs.most)) : Expr()));
    }
    for (int each = occurs.least + 1; each <= position && !goesByNumber(name); ++each) {
      conditions.push_back(hasOptional(added, name, each));
    }
    ways.push_back(allOf(conditions));
  }
  return anyOf(ways);
}

Expr ChosenCounts::count(int projection, const QName& name, Occurs limits) {
  Added& added = added_[projection];
  if (limits.least == limits.most) {
    return Expr::number(limits.least);
  }
  if (!goesByNumber(name)) {
    return oneIf(has(projection, name, 1, limits));
  }
  Expr total = Expr::number(0);
  for (const auto& [isActive, occurs] : added.intervals[name]) {
    const Expr own = occurs.least == occurs.most ? Expr::number(occurs.least)
                     : occurs == spans_.at(name) ? number(added, name)
                                                 : clamped(number(added, name), occurs);
    total = ifThenElse(isActive, own, total);
  }
  if (!added.projection.capped.contains(name)) {
    return total;
  }
  const int cap = question_.names.at(name).cap;
  if (!beyondCaps_.contains(name)) {
    const std::string why = "how often " + inQuotes(site_.qualifier + pathOfItem(site_, name, 1)) +
                            " occurs in its group is not known beyond " + std::to_string(cap - 1);
    beyondCaps_[name] = choices_.approximate(Sort::integer(), {why, site_.place, true});
  }
  return ifThenElse(isAtLeast(total, cap), clamped(beyondCaps_.at(name), {std::min(cap, limits.most), limits.most}),
                    total);
}

} // namespace lowerc::xml
