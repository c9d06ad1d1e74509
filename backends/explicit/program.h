#pragma once

#include "backends/explicit/layout.h"

#include <cstdint>
#include <vector>

namespace lowerc::backends {

/// Flat expressions as code for an accumulator machine that reads packed states in place.
class Program {
public:
  using Entry = std::uint32_t;
  /// The entry of `true`, which callers need not run.
  static constexpr Entry always = 0;

  explicit Program(const Layout& layout);

  Entry compile(const ir::Expr& expr);
  std::int64_t run(Entry entry, const Word* state) const;
  bool test(Entry entry, const Word* state) const { return entry == always || run(entry, state) != 0; }

private:
  enum class Code : std::uint8_t {
    Return,
    Constant,
    Load,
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

  std::size_t add(Code code, std::int64_t operand = 0);
  void landHere(std::size_t jump);
  void emit(const ir::Expr& expr);
  void emitConnective(const ir::Expr& expr);
  void emitConditional(const ir::Expr& expr);
  void emitBinary(const ir::Expr& expr);
  void emitTest(ir::Op op, const Slot& slot, std::int64_t constant);

  const Layout& layout_;
  std::vector<Instruction> code_;
};

/// The variable and its code, if the condition only fixes one variable's value.
std::optional<std::pair<ir::Expr, std::int64_t>> asEquality(const ir::Expr& condition);

} // namespace lowerc::backends
