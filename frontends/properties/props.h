#pragma once

#include "frontends/properties/written_event.h"
#include "ir/core/diagnostics.h"
#include "ir/core/model.h"

#include <memory>
#include <string>
#include <vector>

namespace lowerc::props {

/// A `.props` file. It is parsed before the model is made, so that the model can have fields for what it names.
class PropertyFile {
public:
  /// Throws a located `ir::Error`, as `addTo` does.
  explicit PropertyFile(const ir::Source& source);

  /// The names in it that stand for data, given the `predicates` of all files. A model answers with a field of each
  /// name. Besides plain names there are `count(PATH)`, `sum(PATH)`, `string(PATH)` for the datum's own spelling, and
  /// paths beyond names and positions, with `PATH?` where their presence is asked. `paths.h` gives their form.
  std::vector<std::string> valueNames(const std::vector<std::string>& predicates) const;
  std::vector<std::string> predicateNames() const;
  /// The name of each event that it gives arguments, with their number.
  std::vector<std::pair<std::string, std::size_t>> eventUses() const;
  bool asksKnowledge() const;
  bool isEmpty() const;
  /// Warns of each comment that looks like more steps of a path.
  void warnOfComments(ir::Warnings& warnings) const;

  /// Adds its predicates, groups, properties and assumptions. `named` has the events of earlier files, and gains its
  /// own. A contract is written for many models, so it may give an event arguments that this one never has.
  void addTo(ir::Model& model, NamedEvents& named, bool isContract = false) const;

private:
  struct Parsed;
  std::shared_ptr<Parsed> parsed_;
};

} // namespace lowerc::props
