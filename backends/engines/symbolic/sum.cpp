// Builds a comparison of sums directly, from the top variable down, with a node for each partial sum that leaves the
// outcome open, as Bartzis and Bultan do. No adder is built, so a sum over n bits costs about n^2 steps.
#include "backends/engines/symbolic/translator.h"

#include <llvm/ADT/STLExtras.h>

#include <array>

namespace lowerc::backends::symbolic {

using ir::Op;

void Sum::add(const bdd& condition, Wide weight) {
  if (isFull(condition)) {
    constant_ += weight;
  } else if (!isEmpty(condition)) {
    const auto entry = terms_.try_emplace(condition.id(), Term{condition, 0}).first;
    entry->second.weight += weight;
    if (entry->second.weight == 0) {
      terms_.erase(entry);
    }
  }
}

void Sum::add(const bdd& condition, Wide factor, const Sum& other) {
  add(condition, factor * other.constant_);
  for (const Term& term : llvm::make_second_range(other.terms_)) {
    add(condition & term.condition, factor * term.weight);
  }
}

Sum Sum::times(const Sum& other) const {
  Sum product;
  product.add(bddtrue, constant_, other);
  for (const Term& term : llvm::make_second_range(terms_)) {
    product.add(term.condition, term.weight, other);
  }
  return product;
}

Sum Sum::remainder(const Sum& divisor) const {
  const bdd isNegative = compared(Op::Less);
  std::map<Wide, bdd> values;
  for (const auto& [value, where] : divisor.cases()) {
    const Wide modulus = value < 0 ? -value : value;
    if (modulus > 1) {
      for (const auto& [residue, when] : cases(modulus)) {
        values[residue] |= (where & when) - isNegative;
        values[residue == 0 ? 0 : residue - modulus] |= where & when & isNegative;
      }
    }
  }
  // As binary digits, so that a comparison does not try each subset of the values.
  const Wide least = values.empty() ? 0 : std::min<Wide>(values.begin()->first, 0);
  Sum result;
  for (Wide digit = 1; !values.empty() && digit <= std::max(-least, values.rbegin()->first); digit *= 2) {
    std::array<bdd, 2> bySign;
    for (const auto& [value, where] : values) {
      bySign.at(value < 0 ? 1 : 0) |= (value / digit) % 2 != 0 ? where : bddfalse;
    }
    result.add(bySign[0], digit);
    result.add(bySign[1], -digit);
  }
  return result;
}

std::vector<Sum::Term> Sum::sortedTerms() const {
  const auto all = llvm::make_second_range(terms_);
  std::vector<Term> sorted(all.begin(), all.end());
  llvm::stable_sort(
      sorted, [](const Term& left, const Term& right) { return levelOf(left.condition) < levelOf(right.condition); });
  return sorted;
}

std::map<Sum::Wide, bdd> Sum::cases(Wide modulus) const {
  const auto reduced = [&](Wide value) { return modulus == 0 ? value : (value % modulus + modulus) % modulus; };
  std::map<Wide, bdd> below = {{reduced(constant_), bddtrue}};
  const std::vector<Term> terms = sortedTerms();
  for (const Term& term : llvm::reverse(terms)) {
    std::map<Wide, bdd> next;
    for (const auto& [value, where] : below) {
      next[value] |= where - term.condition;
      next[reduced(value + term.weight)] |= where & term.condition;
    }
    std::erase_if(next, [](const auto& entry) { return isEmpty(entry.second); });
    below = std::move(next);
  }
  return below;
}

bdd Sum::compared(Op op) const {
  if (op == Op::NotEqual || op == Op::Greater || op == Op::GreaterEqual) {
    return !compared(ir::opposite(op));
  }
  const std::vector<Term> terms = sortedTerms();
  // What the terms from each on can add.
  std::vector<Wide> least(terms.size() + 1);
  std::vector<Wide> most(terms.size() + 1);
  for (std::size_t index = terms.size(); index-- > 0;) {
    least[index] = least[index + 1] + std::min<Wide>(terms[index].weight, 0);
    most[index] = most[index + 1] + std::max<Wide>(terms[index].weight, 0);
  }
  std::vector<std::map<Wide, bdd>> known(terms.size());
  const std::function<bdd(std::size_t, Wide)> from = [&](std::size_t index, Wide sum) {
    if (sum + least[index] > 0 || sum + most[index] < 0 || index == terms.size() ||
        (op != Op::Equal && sum + most[index] == 0)) {
      return sum + least[index] <= 0 && (op != Op::Equal || sum + most[index] == 0) ? bddtrue : bddfalse;
    }
    const auto [entry, isNew] = known[index].try_emplace(sum);
    if (isNew) {
      entry->second = bdd_ite(terms[index].condition, from(index + 1, sum + terms[index].weight), from(index + 1, sum));
    }
    return entry->second;
  };
  return from(0, constant_ + (op == Op::Less ? 1 : 0));
}

} // namespace lowerc::backends::symbolic
