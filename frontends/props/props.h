#pragma once

#include "frontends/props/events.h"

#include <memory>
#include <string>
#include <vector>

namespace lowerc::props {

/// A `.props` file. It is parsed before the model is made, so that the model can have fields for what it names.
class PropertyFile {
public:
  /// Throws a located `ir::Error`, as `addTo` does.
  explicit PropertyFile(const ir::Source& source);
  PropertyFile(PropertyFile&& other) noexcept;
  PropertyFile& operator=(PropertyFile&& other) noexcept;
  ~PropertyFile();

  /// The names in it that stand for data, given the `predicates` of all files.
  std::vector<std::string> valueNames(const std::vector<std::string>& predicates) const;
  std::vector<std::string> predicateNames() const;
  /// The name of each event that it mentions, with the number of arguments that it is given there.
  std::vector<std::pair<std::string, std::size_t>> eventUses() const;
  bool asksKnowledge() const;
  bool isEmpty() const;

  /// Adds its predicates, groups, properties and assumptions. `named` has the events of earlier files, and gains its
  /// own.
  void addTo(ir::Model& model, NamedEvents& named) const;

private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
};

} // namespace lowerc::props
