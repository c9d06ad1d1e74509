// The sets that values come from, each as small as is exact for runs of the machine's length.
#pragma once

#include "backends/emitters/alloy/names.h"
#include "backends/emitters/alloy/text.h"

namespace lowerc::backends::alloy {

struct Ranks {
  /// The `Int` for each constant. Zero and the family's core stand for themselves.
  std::map<ir::Number, std::int64_t> ofConstants;
  /// A run chooses multiples of `stride` from `low` to `high`.
  std::int64_t low = 0;
  std::int64_t high = 0;
  /// Leaves values between any two decimals that are put in order.
  std::int64_t stride = 1;
  /// These limits add what no run chooses, so that there is always a number beyond those that it holds.
  std::int64_t lowest = 0;
  std::int64_t highest = 0;

  /// Of a signed integer that holds them all.
  int bits() const;
};

Ranks ranksOf(const Family& family);

class Domains {
public:
  Domains(const Machine& machine, const Data& data, Names& names);

  /// Declares the sets, and warns where they are not exact.
  void write(Text& text, ir::Warnings& warnings);
  /// The sizes that a command must give, once they are written.
  const std::vector<std::string>& scopes() const { return scopes_; }

  /// In these, `family` counts only for strings and numbers.
  std::string constant(const ir::Value& value, ir::Id family) const;
  std::string type(const ir::Sort& sort, ir::Id family) const;
  std::string fieldType(ir::Id field) const;
  /// What a run chooses from.
  std::string choices(const ir::Sort& sort, ir::Id family) const;
  /// What stands for all values, which includes some that no run has chosen.
  std::string everything(const ir::Sort& sort, ir::Id family) const;
  /// The family of a variable, or `none` for one of another sort.
  ir::Id familyOf(const ir::Expr& variable) const;

private:
  void writeStrings(ir::Id id, Text& text, ir::Warnings& warnings);
  void writeOtherStrings(ir::Id id, const std::map<std::vector<bool>, std::string>& examples, Text& text);
  void writeNumbers(ir::Id id, Text& text);
  void writeGuesses(Text& text, ir::Warnings& warnings);

  const Machine& machine_;
  const Data& data_;
  Names& names_;
  std::map<ir::Id, Ranks> ranks_;
  int bits_ = 4;
  std::vector<std::string> scopes_;
};

/// Says in a comment and a warning that Alloy's answers may differ from the source's.
void approximate(const ir::Place& place, const std::string& why, Text& text, ir::Warnings& warnings);

} // namespace lowerc::backends::alloy
