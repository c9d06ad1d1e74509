// The charts, pictures and source listings of a page. Each is there once, however many steps point to it.
#pragma once

#include "ir/core/diagnostics.h"
#include "tools/lowerc/page/markup.h"
#include "tools/lowerc/process/workers.h"
#include "tools/lowerc/traces/source_trace.h"

#include <map>
#include <set>

namespace lowerc::driver {

/// An SVG for each graph, by Graphviz's `dot`. Throws an `ir::Error` if that is missing, fails, or would keep the
/// page itself from being written within the limits.
std::vector<Markup> layOut(const std::vector<std::string>& graphs, const Limits& limits);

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

/// A message sequence chart.
struct Chart {
  /// The names of the lifelines.
  Markup head;
  std::vector<Markup> strips;
  int lifelines = 0;
};

Chart chartOf(const SourceTrace& trace);

} // namespace lowerc::driver
