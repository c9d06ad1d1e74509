// Evaluates 64 conjunctions at once, as Lakshman and Stiliadis classify packets by bit vectors. Each byte of the state
// selects a word with a bit for each conjunction that its variables allow, and those that all bytes allow are left.
// Only for these are the conjuncts over several variables run. A block of 64 is skipped if nothing that it reads has
// changed.
#include "backends/engines/explicit/states/guard_index.h"

#include "ir/analysis/subterms.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace lowerc::backends {

using namespace ir;

/// Makes one block.
class GuardIndex::Builder {
public:
  Builder(const Layout& layout, Program& program) : layout_(layout), program_(program), state_(layout.words()) {}

  void add(const Expr& condition) {
    const Word bit = Word{1} << block_.rests.size();
    const std::vector<Expr> rest =
        filterToVector(operandsUnder(Op::And, condition), [&](const Expr& conjunct) { return !settle(conjunct, bit); });
    block_.all |= bit;
    block_.rests.push_back(program_.compile(allOf(rest)));
    block_.unsettled |= block_.rests.back() == Program::always ? 0 : bit;
  }

  Block finish(std::vector<Word>& passing) {
    for (auto first = pieces_.begin(); first != pieces_.end();) {
      const auto isBeyond = [&](const auto& piece) {
        return piece.first.word != first->first.word || piece.first.end > first->first.shift + windowBits;
      };
      const auto end = std::find_if(first, pieces_.end(), isBeyond);
      addWindow(first, end, passing);
      first = end;
    }
    for (const auto& [word, bits] : read_) {
      block_.readings.push_back({word, bits});
    }
    return std::move(block_);
  }

private:
  static constexpr unsigned windowBits = 8;

  /// The bits of a narrow variable, or some of those of a wide one.
  struct Piece {
    std::uint32_t word;
    std::uint32_t shift;
    std::uint32_t end;

    auto operator<=>(const Piece&) const = default;
  };
  /// For each value of each piece, the conditions that it rules out.
  using Pieces = std::map<Piece, std::vector<Word>>;

  std::vector<Word>& failingOn(const Slot& slot, unsigned from) {
    const unsigned bits = std::min(slot.bits() - from, windowBits);
    const Piece piece{slot.word, slot.shift + from, slot.shift + from + bits};
    return pieces_.try_emplace(piece, std::size_t{1} << bits).first->second;
  }

  /// Returns false if the conjunct cannot be put into the tables.
  bool settle(const Expr& conjunct, Word bit) {
    std::vector<Expr> variables;
    conjunct.visit([&](const Expr& node) {
      if (node.is(Op::Variable)) {
        read_[layout_[node.id()].word] |= layout_[node.id()].mask << layout_[node.id()].shift;
        if (variables.size() < 2 && !llvm::is_contained(variables, node)) {
          variables.push_back(node);
        }
      }
    });
    const Slot slot = variables.size() == 1 ? layout_[variables.front().id()] : Slot();
    if (slot.mask == 0) {
      return false;
    }
    if (const auto equality = asEquality(conjunct);
        equality && static_cast<Word>(equality->second - slot.low) <= slot.mask) {
      requireBits(slot, equality->second - slot.low, bit);
      return true;
    }
    if (slot.bits() > windowBits) {
      return false;
    }
    const Program::Entry entry = program_.compile(conjunct);
    std::vector<Word>& failing = failingOn(slot, 0);
    for (Word value = 0, span = layout_.spanOf(variables.front()); value <= span; ++value) {
      state_[slot.word] = value << slot.shift;
      failing[value] |= program_.test(entry, state_.data()) ? 0 : bit;
    }
    return true;
  }

  void requireBits(const Slot& slot, Word wanted, Word bit) {
    for (unsigned from = 0; from < slot.bits(); from += windowBits) {
      std::vector<Word>& failing = failingOn(slot, from);
      for (Word value = 0; value < failing.size(); ++value) {
        failing[value] |= value == ((wanted >> from) & (failing.size() - 1)) ? 0 : bit;
      }
    }
  }

  void addWindow(Pieces::const_iterator first, Pieces::const_iterator end, std::vector<Word>& passing) {
    const Piece& start = first->first;
    const std::uint32_t mask = (1U << (std::prev(end)->first.end - start.shift)) - 1;
    block_.windows.push_back({start.word, start.shift, mask, static_cast<std::uint32_t>(passing.size())});
    for (Word value = 0; value <= mask; ++value) {
      Word failed = 0;
      for (const auto& [piece, failing] : llvm::make_range(first, end)) {
        failed |= failing[(value >> (piece.shift - start.shift)) & (failing.size() - 1)];
      }
      passing.push_back(~failed);
    }
  }

  const Layout& layout_;
  Program& program_;
  std::vector<Word> state_;
  Block block_;
  Pieces pieces_;
  std::map<std::size_t, Word> read_;
};

GuardIndex::GuardIndex(const std::vector<Expr>& conditions, const Layout& layout, Program& program)
    : program_(&program), words_(layout.words()) {
  for (std::size_t first = 0; first < conditions.size(); first += blockSize) {
    Builder builder(layout, program);
    for (std::size_t index = first; index < std::min(first + blockSize, conditions.size()); ++index) {
      builder.add(conditions[index]);
    }
    blocks_.push_back(builder.finish(passing_));
  }
}

GuardIndex::Memory::Memory(const GuardIndex& guardIndex)
    : state_(guardIndex.words_), wanted_(mapToVector(guardIndex.blocks_, &Block::all)), truths_(wanted_.size()) {}

Word GuardIndex::evaluate(const Block& block, Word wanted, const Word* state) const {
  Word truths = wanted;
  for (const Window& window : block.windows) {
    truths &= passing_[window.table + ((state[window.word] >> window.shift) & window.mask)];
  }
  forEachBit(truths & block.unsettled, 0,
             [&](std::size_t bit) { truths ^= static_cast<Word>(!program_->test(block.rests[bit], state)) << bit; });
  return truths;
}

void GuardIndex::update(const Word* state, Memory& memory) const {
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    if (memory.wanted_[index] == 0) {
      continue;
    }
    Word changes = memory.isBlank_ ? 1 : 0;
    for (const Reading& reading : blocks_[index].readings) {
      changes |= (state[reading.word] ^ memory.state_[reading.word]) & reading.bits;
    }
    if (changes != 0) {
      memory.truths_[index] = evaluate(blocks_[index], memory.wanted_[index], state);
    }
  }
  copyWords(state, words_, memory.state_.data());
  memory.isBlank_ = false;
}

} // namespace lowerc::backends
