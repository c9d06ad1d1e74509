// The pictures and source listings of a page. Each is there once, however many steps point to it.
#pragma once

#include "ir/core/diagnostics.h"
#include "tools/lowerc/page/markup.h"
#include "tools/lowerc/process/workers.h"

#include <map>
#include <set>

namespace lowerc::driver {

class Pictures {
public:
  /// Returns its id on the page, or nothing for an empty graph.
  std::string add(const std::string& graph);
  /// Lays out those that were added since the last call, together.
  void layOutNew(const Limits& limits, ir::Warnings& warnings);
  const Markup& markup() const { return markup_; }

private:
  std::map<std::string, std::string> ids_;
  std::vector<std::string> pending_;
  Markup markup_;
};

class Listings {
public:
  /// Returns the id of the file's listing, or nothing if its text is not known.
  std::string add(const ir::Place& place);
  Markup markup() const;

private:
  struct Listing {
    std::string id;
    ir::Source file;
    std::set<int> lines;
  };

  std::map<std::string, Listing> listings_;
};

} // namespace lowerc::driver
