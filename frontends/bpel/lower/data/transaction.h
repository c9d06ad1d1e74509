#pragma once

#include "frontends/bpel/lower/data/pieces.h"

#include <llvm/ADT/SparseBitVector.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace lowerc::bpel {

/// The pieces that are certainly initialised at some point of a process.
using Initialised = llvm::SparseBitVector<>;

/// What is initialised after whichever of several alternatives runs.
class Meet {
public:
  void add(const Initialised& alternative) { common_ = common_ ? *common_ & alternative : alternative; }
  Initialised result() const { return common_.value_or(Initialised()); }

private:
  std::optional<Initialised> common_;
};

/// One atomic step in the making. Writes take effect in order, as the copies of an assign do, and end up as one set of
/// simultaneous assignments; checks that may fail are kept in order too, and a failure undoes everything.
class Transaction : public xml::Choices {
public:
  using Writes = std::vector<std::pair<ir::Expr, ir::Expr>>;

  struct Failure {
    /// Given that no earlier check failed.
    ir::Expr condition;
    xml::QName fault;
    std::string detail;
    ir::Place place;
    /// The step may also succeed where the condition holds.
    bool isApproximate = false;
    /// What had been committed by then; may be null.
    std::shared_ptr<const Writes> committed;

    ir::Expr isPassed() const { return isApproximate ? ir::Expr() : !condition; }
  };

  Transaction(Pieces& pieces, ir::Warnings& warnings, Initialised initialised = {})
      : pieces_(&pieces), warnings_(&warnings), initialisedAtStart_(initialised), initialised_(std::move(initialised)) {
  }

  Pieces& pieces() const { return *pieces_; }

  ir::Expr read(const ir::Expr& field) const;
  void write(const ir::Expr& field, const ir::Expr& value);
  /// Writes the default value of each field's sort.
  void reset(const std::vector<ir::Expr>& fields);
  /// A write that a failure does not undo.
  void writeRegardless(const ir::Expr& field, const ir::Expr& value);
  /// Makes all writes so far such ones.
  void keepWrites();
  /// Lets the writes so far outlast the checks that follow.
  void commit();
  void emit(ir::Event event) { draft_.events.push_back(std::move(event)); }
  /// Says that the step may happen where the source's does not, with a warning unless it `isQuiet`.
  void approximate(const ir::Approximation& why, const ir::Place& place, bool isQuiet = false);
  ir::Expr choose(const std::string& name, const ir::Sort& sort) override { return addParameter(name, sort, {}); }
  /// It is warned of once a rule uses it.
  ir::Expr approximate(const ir::Sort& sort, const xml::Unknown& unknown) override;
  /// Whether the engine follows a rule that is not settled. The answer is the same throughout the model.
  ir::Expr unsettled(const std::string& rule, const std::string& why);
  void assume(const ir::Expr& condition) override { assumptions_.push_back(condition); }
  /// Runs `work` for what it teaches of the pieces, and forgets what it has assumed.
  void rehearse(const std::function<void()>& work);
  /// A fault that may be raised, or not, where the condition holds.
  void mayFailIf(const ir::Expr& condition, const xml::QName& fault, const xml::Unknown& unknown);
  void failIf(const ir::Expr& condition, const xml::QName& fault, const std::string& detail, const ir::Place& place);
  /// These two take the local name of a standard fault.
  void mayFailIf(const ir::Expr& condition, const std::string& fault, const xml::Unknown& unknown) {
    mayFailIf(condition, xml::QName{bpelNamespace, fault}, unknown);
  }
  void failIf(const ir::Expr& condition, const std::string& fault, const std::string& detail, const ir::Place& place) {
    failIf(condition, xml::QName{bpelNamespace, fault}, detail, place);
  }

  void noteInitialised(const Piece& unit) { initialised_.set(unit.id); }
  ir::Expr isInitialised(Piece& unit) const;
  void noteRead(Piece& piece) { reads_.set(piece.unit().id); }
  void noteWrite(Piece& piece, bool initialises);
  /// Says that the step need not really make all its reads and writes.
  void approximateAccesses(const std::string& why) { whyAccessesAreApproximate_ = why; }
  const std::string& whyAccessesAreApproximate() const { return whyAccessesAreApproximate_; }

  const std::vector<Failure>& failures() const { return failures_; }
  ir::Expr succeeds() const;
  /// Forgets the checks so far, for which the caller has made the steps.
  void forgetFailures() { failures_.clear(); }
  /// Runs `attempt`, and lets it stop short without a failure where it would raise `fault`. Returns that it does so.
  ir::Expr ignoring(const std::string& fault, const std::function<void()>& attempt);
  /// Gives `rule` the assignments, and the parameters that it uses with what is assumed of them.
  void fill(ir::Rule& rule) const;
  /// The same choices with nothing written, for the step that a failure takes.
  Transaction rolledBack(const Failure* failure = nullptr) const;

  const Initialised& initialised() const { return initialised_; }
  const Initialised& initialisedAtStart() const { return initialisedAtStart_; }
  const llvm::SparseBitVector<>& reads() const { return reads_; }
  const llvm::SparseBitVector<>& writes() const { return writes_; }

  /// A search that is repeated within the step takes its result from here, since reading the fields back would double
  /// the size of the expressions each time.
  std::map<const Search*, Search::Result> searched;

private:
  struct Parameters {
    ir::UniqueNames names;
    /// By name: its place in the order of their making, and why it is approximate.
    std::unordered_map<std::string, std::pair<std::size_t, xml::Unknown>> made;
    std::set<std::string> uniform;
    /// The values of those that only name an intermediate result.
    std::unordered_map<std::string, ir::Expr> definitions;
  };

  ir::Expr addParameter(const std::string& name, const ir::Sort& sort, const xml::Unknown& unknown);

  Pieces* pieces_;
  ir::Warnings* warnings_;
  Initialised initialisedAtStart_;
  Initialised initialised_;
  /// Holds the events.
  ir::Rule draft_;
  /// Copies of a transaction share them, and each step takes those that it uses.
  std::shared_ptr<Parameters> parameters_ = std::make_shared<Parameters>();
  std::vector<ir::Expr> assumptions_;
  /// By field: the field and its new value.
  std::map<ir::Id, std::pair<ir::Expr, ir::Expr>> written_;
  Writes lasting_;
  std::shared_ptr<const Writes> committed_;
  std::vector<Failure> failures_;
  llvm::SparseBitVector<> reads_;
  llvm::SparseBitVector<> writes_;
  std::string whyAccessesAreApproximate_;
};

} // namespace lowerc::bpel
