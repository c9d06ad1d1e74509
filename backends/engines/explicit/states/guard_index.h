#pragma once

#include "backends/engines/explicit/states/program.h"

#include <bit>
#include <vector>

namespace lowerc::backends {

/// Finds those of many flat conditions that hold in a state.
class GuardIndex {
public:
  /// What held in the last state of a series. Only conditions near one that reads what has changed since are evaluated.
  class Memory {
  public:
    explicit Memory(const GuardIndex& guardIndex);

    /// The condition counts as false from now on, and costs nothing.
    void ignore(std::size_t condition) {
      const Word others = ~(Word{1} << (condition % blockSize));
      wanted_[condition / blockSize] &= others;
      truths_[condition / blockSize] &= others;
    }

  private:
    friend GuardIndex;

    std::vector<Word> state_;
    std::vector<Word> wanted_;
    std::vector<Word> truths_;
    bool isBlank_ = true;
  };

  GuardIndex() = default;
  GuardIndex(const std::vector<ir::Expr>& conditions, const Layout& layout, Program& program);

  /// Calls `see` with the position of each condition that holds, in order.
  template <class See>
  void forEachTrue(const Word* state, const See& see) const {
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      forEachBit(evaluate(blocks_[index], blocks_[index].all, state), index, see);
    }
  }

  template <class See>
  void forEachTrue(const Word* state, Memory& memory, const See& see) const {
    update(state, memory);
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      forEachBit(memory.truths_[index], index, see);
    }
  }

private:
  static constexpr std::size_t blockSize = 64;

  /// A few adjacent bits of the state. For each of their values, `passing_` has the conditions that it allows.
  struct Window {
    std::uint32_t word;
    std::uint32_t shift;
    std::uint32_t mask;
    std::uint32_t table;
  };
  struct Reading {
    std::size_t word;
    Word bits;
  };
  /// As many conditions as a word has bits.
  struct Block {
    Word all = 0;
    std::vector<Window> windows;
    /// The conditions that the windows do not settle, and what is left of each.
    Word unsettled = 0;
    std::vector<Program::Entry> rests;
    std::vector<Reading> readings;
  };
  class Builder;

  template <class See>
  static void forEachBit(Word bits, std::size_t block, const See& see) {
    for (; bits != 0; bits &= bits - 1) {
      see(block * blockSize + std::countr_zero(bits));
    }
  }

  Word evaluate(const Block& block, Word wanted, const Word* state) const;
  void update(const Word* state, Memory& memory) const;

  const Program* program_ = nullptr;
  std::size_t words_ = 0;
  std::vector<Block> blocks_;
  std::vector<Word> passing_;
};

} // namespace lowerc::backends
