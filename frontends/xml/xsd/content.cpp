#include "frontends/xml/xsd/content.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

using LeafTest = std::function<bool(const Particle&)>;

bool isLeaf(const Particle& particle) {
  return particle.kind == Particle::Kind::Element || particle.kind == Particle::Kind::Any;
}

int saturated(std::int64_t count) {
  return static_cast<int>(std::min<std::int64_t>(count, unbounded));
}

/// The entries whose names occur in the particle.
template <class Table>
Table within(const Particle& particle, const Table& table) {
  Table found;
  forEachLeaf(particle, [&](const Particle& leaf) {
    if (const auto entry = table.find(leaf.name); entry != table.end()) {
      found.insert(*entry);
    }
  });
  return found;
}

/// Whether its parts can be looked at one by one, which saves listing all combinations.
template <class Table>
bool fallsApart(const Particle& particle, const Table& table) {
  std::size_t total = 0;
  llvm::for_each(particle.parts, [&](const Particle& part) { total += within(part, table).size(); });
  return !isLeaf(particle) && particle.most == 1 &&
         (particle.kind == Particle::Kind::Choice || total == within(particle, table).size());
}

/// Lists all the numbers, up to the caps, in which the names can occur together, each with its shortest children.
class Arrangements {
public:
  using Table = std::map<Counts, Children>;

  Arrangements(Counts caps, LeafTest isUsable) : caps_(std::move(caps)), isUsable_(std::move(isUsable)) {}

  Table of(const Particle& particle) const {
    constexpr int mostRequired = 10'000;
    if (particle.least > mostRequired) {
      throw Error(code::limit, {}, "an element must occur more than " + std::to_string(mostRequired) + " times");
    }
    const Table each = particle.least == 0 && within(particle, caps_).empty() ? Table() : once(particle);
    Table power = {{{}, {}}};
    for (int round = 0; round < particle.least; ++round) {
      power = joined(power, each);
    }
    Table all = power;
    for (int round = particle.least; round < particle.most; ++round) {
      const std::size_t before = all.size();
      power = joined(power, each);
      all.insert(power.begin(), power.end());
      if (all.size() == before) {
        break;
      }
    }
    return all;
  }

private:
  static void keepShorter(Table& table, const Counts& counts, const Children& children) {
    constexpr std::size_t mostCombinations = 5000;
    constexpr std::size_t mostChildren = 200'000;
    if (children.size() > mostChildren) {
      throw Error(code::limit, {}, "an element must have more than " + std::to_string(mostChildren) + " children");
    }
    if (const auto [entry, isNew] = table.emplace(counts, children); children.size() < entry->second.size()) {
      entry->second = children;
    }
    if (table.size() > mostCombinations) {
      throw Error(code::limit, {},
                  "the elements that the rules mention combine in more than " + std::to_string(mostCombinations) +
                      " ways; lower --bound repeats");
    }
  }

  Table joined(const Table& left, const Table& right) const {
    Table table;
    for (const auto& [leftCounts, start] : left) {
      for (const auto& [rightCounts, end] : right) {
        Counts sum = leftCounts;
        bool fits = true;
        for (const auto& [name, count] : rightCounts) {
          sum[name] += count;
          fits = fits && sum[name] <= caps_.at(name);
        }
        if (fits) {
          Children children = start;
          llvm::append_range(children, end);
          keepShorter(table, sum, children);
        }
      }
    }
    return table;
  }

  Table once(const Particle& particle) const {
    Table table;
    if (caps_.contains(particle.name)) {
      table[{{particle.name, 1}}] = {&particle};
    } else if (isLeaf(particle) && isUsable_(particle)) {
      table[{}] = {&particle};
    } else if (particle.kind == Particle::Kind::Sequence) {
      table[{}] = {};
    }
    for (const Particle& part : particle.parts) {
      if (particle.kind == Particle::Kind::Sequence) {
        table = joined(table, of(part));
      } else {
        llvm::for_each(of(part), [&](const auto& entry) { keepShorter(table, entry.first, entry.second); });
      }
    }
    return table;
  }

  Counts caps_;
  LeafTest isUsable_;
};

Expr hasExactly(const Presences& presences, const Counts& counts) {
  std::vector<Expr> conditions;
  for (const auto& [name, slots] : presences) {
    const int count = counts.contains(name) ? counts.at(name) : 0;
    conditions.push_back(count > 0 ? slots[count - 1] : Expr());
    conditions.push_back(count < std::ssize(slots) ? !slots[count] : Expr());
  }
  return allOf(conditions);
}

Expr allowsLeaf(const Particle& leaf, const std::vector<Expr>& slots) {
  const Expr hasEnough = leaf.least > std::ssize(slots) ? Expr::boolean(false)
                         : leaf.least > 0               ? slots[leaf.least - 1]
                                                        : Expr();
  return hasEnough && (leaf.most < std::ssize(slots) ? !slots[leaf.most] : Expr());
}

std::optional<Children> arrangeChoice(const Particle& choice, const Counts& counts, const LeafTest& isUsable) {
  std::optional<Children> best;
  for (const Particle& part : choice.parts) {
    const std::optional<Children> children = arrange(part, counts, isUsable);
    best = children && (!best || children->size() < best->size()) ? children : best;
  }
  return best;
}

} // namespace

const Particle& Contents::of(const Type& type) {
  const auto [entry, isNew] = own_.try_emplace(&type);
  if (isNew) {
    for (const AttributeUse& use : type.attributes) {
      entry->second.parts.push_back({.kind = Particle::Kind::Element,
                                     .least = use.required ? 1 : 0,
                                     .name = {use.name.space, "@" + use.name.local},
                                     .type = use.type});
    }
    entry->second.parts.push_back(type.content);
    if (type.opaque) {
      entry->second.parts.push_back({Particle::Kind::Any, 0, unbounded});
    }
  }
  return entry->second;
}

const Particle& Contents::ofAnyVariant(const Type& type) {
  if (!united_.contains(&type)) {
    Particle choice{Particle::Kind::Choice};
    llvm::for_each(variantsOf(type), [&](const Type* each) { choice.parts.push_back(of(*each)); });
    united_.emplace(&type, choice.parts.empty() ? of(type) : choice);
  }
  return united_.at(&type);
}

const Type& Contents::typeOf(const Particle& leaf) {
  return leaf.type != nullptr ? *leaf.type : schemas_.typeOfDeclaration(leaf.declaration);
}

bool Contents::mayHold(const Type& type, const LeafTest& test) {
  std::set<const Type*> seen = {&type};
  std::vector<const Type*> open = {&type};
  bool isFound = false;
  while (!open.empty() && !isFound) {
    const Particle& content = ofAnyVariant(*open.back());
    open.pop_back();
    forEachLeaf(content, [&](const Particle& leaf) {
      isFound = isFound || test(leaf);
      if (leaf.kind == Particle::Kind::Element && seen.insert(&typeOf(leaf)).second) {
        open.push_back(&typeOf(leaf));
      }
    });
  }
  return isFound;
}

Occurs occurrencesOf(const Particle& content, const QName& name) {
  Occurs once = content.name == name ? Occurs{1, 1} : Occurs();
  for (const Particle& part : content.parts) {
    const Occurs own = occurrencesOf(part, name);
    if (content.kind == Particle::Kind::Choice) {
      once = {&part == content.parts.data() ? own.least : std::min(once.least, own.least),
              std::max(once.most, own.most)};
    } else {
      once = {saturated(std::int64_t{once.least} + own.least), saturated(std::int64_t{once.most} + own.most)};
    }
  }
  return {saturated(std::int64_t{once.least} * content.least), saturated(std::int64_t{once.most} * content.most)};
}

bool repeatsAlone(const Particle& content, const QName& name) {
  const auto holds = [&](const Particle& part) { return occurrencesOf(part, name).most > 0; };
  const auto isFine = [&](const Particle& part) { return !holds(part) || repeatsAlone(part, name); };
  if (isLeaf(content)) {
    return content.least <= 1;
  }
  if (content.most > 1) {
    // Whole rounds can be left out if each is one element.
    const auto isSingle = [](const Particle& part) { return isLeaf(part) && part.least <= 1; };
    return content.least <= 1 && (content.kind == Particle::Kind::Choice || content.parts.size() == 1) &&
           llvm::all_of(content.parts, isSingle);
  }
  return (content.kind == Particle::Kind::Choice || llvm::count_if(content.parts, holds) == 1) &&
         llvm::all_of(content.parts, isFine);
}

bool alwaysPrecedes(const Particle& content, const QName& first, const QName& second) {
  if (occurrencesOf(content, first).most == 0 || occurrencesOf(content, second).most == 0) {
    return true;
  }
  bool mayHaveSecond = false;
  for (const Particle& part : content.parts) {
    if (!alwaysPrecedes(part, first, second) || (mayHaveSecond && occurrencesOf(part, first).most > 0)) {
      return false;
    }
    mayHaveSecond = mayHaveSecond || (content.kind == Particle::Kind::Sequence && occurrencesOf(part, second).most > 0);
  }
  return content.most == 1 && !content.isUnordered;
}

Expr allows(const Particle& content, const Presences& presences) {
  const Presences own = within(content, presences);
  Presences others = presences;
  std::erase_if(others, [&](const auto& entry) { return own.contains(entry.first); });
  const Expr noOthers = hasExactly(others, {});
  if (own.empty() || isLeaf(content)) {
    return noOthers && (own.empty() ? Expr() : allowsLeaf(content, own.begin()->second));
  }
  std::vector<Expr> ways;
  if (!fallsApart(content, own)) {
    Counts caps;
    llvm::for_each(own, [&](const auto& entry) { caps[entry.first] = static_cast<int>(entry.second.size()); });
    for (const auto& [counts, children] : Arrangements(caps, [](const Particle&) { return true; }).of(content)) {
      ways.push_back(hasExactly(own, counts));
    }
    return noOthers && anyOf(ways);
  }
  const bool isChoice = content.kind == Particle::Kind::Choice;
  llvm::for_each(content.parts,
                 [&](const Particle& part) { ways.push_back(allows(part, isChoice ? own : within(part, own))); });
  const Expr isLeftOut = Expr::boolean(content.least == 0) && hasExactly(own, {});
  return noOthers && (isLeftOut || (isChoice ? anyOf(ways) : allOf(ways)));
}

std::optional<Children> arrange(const Particle& content, const Counts& counts, const LeafTest& isUsable) {
  const Counts own = within(content, counts);
  Counts wanted = counts;
  std::erase_if(wanted, [](const auto& entry) { return entry.second == 0; });
  if (llvm::any_of(wanted, [&](const auto& entry) { return !own.contains(entry.first); })) {
    return std::nullopt;
  }
  if (wanted.empty() && content.least == 0) {
    return Children();
  }
  if (!fallsApart(content, own)) {
    const Arrangements::Table table = Arrangements(own, isUsable).of(content);
    return table.contains(wanted) ? std::optional(table.at(wanted)) : std::nullopt;
  }
  if (content.kind == Particle::Kind::Choice) {
    return arrangeChoice(content, own, isUsable);
  }
  Children all;
  for (const Particle& part : content.parts) {
    const std::optional<Children> children = arrange(part, within(part, own), isUsable);
    if (!children) {
      return std::nullopt;
    }
    llvm::append_range(all, *children);
  }
  return all;
}

} // namespace lowerc::xml
