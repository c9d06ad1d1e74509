// Puts the children of an element in an order that its content model allows.
#include "frontends/common/xsd/instances.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::xml {

using namespace ir;

namespace {

/// The entries whose names occur in the particle.
Counts within(const Particle& particle, const Counts& table) {
  Counts found;
  forEachLeaf(particle, [&](const Particle& leaf) {
    if (const auto entry = table.find(leaf.name); entry != table.end()) {
      found.insert(*entry);
    }
  });
  return found;
}

/// Whether its parts can be looked at one by one, which saves listing all combinations.
bool fallsApart(const Particle& particle, const Counts& table) {
  std::size_t total = 0;
  for (const Particle& part : particle.parts) {
    total += within(part, table).size();
  }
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
    if (particle.isBarred()) {
      return {};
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
        for (const auto& entry : of(part)) {
          keepShorter(table, entry.first, entry.second);
        }
      }
    }
    return table;
  }

  Counts caps_;
  LeafTest isUsable_;
};

std::optional<Children> arrangeChoice(const Particle& choice, const Counts& counts, const LeafTest& isUsable) {
  std::optional<Children> best;
  for (const Particle& part : choice.parts) {
    const std::optional<Children> children = arrange(part, counts, isUsable);
    if (children && (!best || children->size() < best->size())) {
      best = children;
    }
  }
  return best;
}

} // namespace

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
