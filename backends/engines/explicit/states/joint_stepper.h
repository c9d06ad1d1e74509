#pragma once

#include "backends/engines/explicit/states/program.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace lowerc::backends {

/// Computes the successors by one open transition. For each input it lists the values that the state allows, and for
/// each combination of those it looks up the cases that hold.
class JointStepper {
public:
  struct Firing {
    /// The state, the next one and the inputs, as `Layout::slotOf` has them.
    std::vector<Word> words;
    /// The case that each choice takes, or `none`.
    std::vector<ir::Id> cases;
    bool hasStep = false;
    /// If there is no step: a variable whose value is out of range, or `none`.
    ir::Id overflowing = ir::none;
  };

  JointStepper(const FlatModel& flat, std::uint32_t transition, const Layout& layout, Program& program,
               std::uint64_t widest);

  std::uint32_t transition() const { return id_; }
  /// Calls `see` for each way to fire that the guard allows, with the successor, if there is one, in `next`.
  void forEachFiring(const Word* state, Word* next, llvm::function_ref<void(const Firing&)> see) const;
  ir::Step stepOf(const Firing& firing) const;

private:
  /// Values that an input may take if a condition on the state holds.
  struct Offer {
    Program::Entry when;
    std::vector<Word> values;
  };
  struct Input {
    std::uint32_t word;
    std::vector<Offer> offers;
  };
  struct Write {
    Slot slot;
    Program::Entry value;
  };
  struct Option {
    Program::Entry when;
    std::vector<std::pair<ir::Id, Program::Entry>> fits;
    std::vector<Write> writes;
  };
  /// The cases that need each value of one variable.
  struct Index {
    Slot slot;
    std::int64_t low;
    std::vector<std::vector<ir::Id>> cases;
  };
  struct Choice {
    std::vector<Option> options;
    std::vector<Index> indexes;
    std::vector<ir::Id> unindexed;
  };
  struct Scratch;

  std::vector<Offer> offersFor(const ir::Expr& input, std::vector<ir::Expr>& conjuncts, Program& program) const;
  Choice compile(const std::vector<Case>& cases, Program& program) const;
  std::vector<Write> compile(const std::map<ir::Id, ir::Expr>& assignments, Program& program) const;
  void listValues(Scratch& scratch) const;
  void listCases(Scratch& scratch) const;
  void fire(Firing& firing) const;
  void requireFew(double combinations) const;

  const FlatModel* flat_;
  std::uint32_t id_;
  const Layout* layout_;
  const Program* program_;
  std::uint64_t widest_;
  std::size_t words_;
  std::vector<Input> inputs_;
  /// What the offers leave of the guard, without inputs and with them.
  Program::Entry stateGuard_;
  Program::Entry guard_;
  Program::Entry inRange_;
  std::vector<Choice> choices_;
  std::vector<Write> writes_;
};

} // namespace lowerc::backends
