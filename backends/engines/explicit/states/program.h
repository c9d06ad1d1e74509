#pragma once

#include "backends/engines/explicit/states/layout.h"

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace lowerc::backends {

/// Flat expressions as code for an accumulator machine that reads packed states in place. What reads at most two
/// variables with few values is looked up in a table instead.
class Program {
public:
  using Entry = std::uint32_t;
  /// The entry of `true`, which callers need not run.
  static constexpr Entry always = 0;

  explicit Program(const Layout& layout) : layout_(layout) { compile(ir::Expr()); }

  Entry compile(const ir::Expr& expr);
  std::int64_t run(Entry entry, const Word* state) const {
    const Routine& routine = routines_[entry];
    return routine.isTable ? lookUp(routine, state) : interpret(routine.start, state);
  }
  bool test(Entry entry, const Word* state) const { return run(entry, state) != 0; }

private:
  enum class Code : std::uint8_t {
    Return,
    Constant,
    Load,
    LookUp,
    Within, ///< Whether the variable's bits, less `slot.low`, are at most `operand`.
    Outside,
    Not,
    Push,
    Jump,
    JumpIfFalse,
    JumpIfTrue,
    Negate,
    Add,
    Subtract,
    Multiply,
    Modulo,
    Equal,
    NotEqual,
    Less,
    LessEqual,
  };
  struct Instruction {
    Code code;
    Slot slot;
    std::int64_t operand = 0;
  };

  /// The bits of a narrow variable.
  struct Bits {
    std::uint32_t word = 0;
    std::uint8_t shift = 0;
    std::uint8_t mask = 0;

    Word load(const Word* state) const { return (state[word] >> shift) & mask; }
  };
  struct Routine {
    /// In `tables_` or else in `code_`.
    std::uint32_t start = 0;
    bool isTable = false;
    std::uint8_t columnBits = 0;
    Bits column;
    Bits row;
  };

  std::int64_t lookUp(const Routine& table, const Word* state) const {
    return tables_[table.start + (table.row.load(state) << table.columnBits) + table.column.load(state)];
  }
  std::int64_t interpret(std::uint32_t start, const Word* state) const;
  /// Adds to `variables` those that it reads, as long as a table over them would be small.
  bool fitsTable(const ir::Expr& expr, std::vector<ir::Expr>& variables) const;
  Routine tabulate(const ir::Expr& expr, const std::vector<ir::Expr>& variables);
  std::size_t add(Code code, std::int64_t operand = 0);
  void landHere(std::size_t jump);
  void emit(const ir::Expr& expr);
  void emitConnective(const ir::Expr& expr);
  void emitConditional(const ir::Expr& expr);
  void emitBinary(const ir::Expr& expr);
  void emitTest(ir::Op op, const Slot& slot, std::int64_t constant);

  const Layout& layout_;
  std::vector<Instruction> code_;
  std::vector<std::int64_t> tables_;
  std::vector<Routine> routines_;
  std::unordered_map<ir::Formula, Entry, ir::FormulaHash> entries_;
  bool isTabulating_ = false;
};

/// The variable and its code, if the condition only fixes one variable's value.
std::optional<std::pair<ir::Expr, std::int64_t>> asEquality(const ir::Expr& condition);

} // namespace lowerc::backends
