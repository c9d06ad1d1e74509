#include "tools/lowerc/page/assets.h"

#include <llvm/ADT/STLExtras.h>

namespace lowerc::driver {

using namespace ir;

namespace {

/// Of a long file, only the lines around those that are pointed to.
std::set<int> linesToList(const SourceFile& file, const std::set<int>& wanted) {
  constexpr int longestWhole = 3000;
  constexpr int context = 30;
  const int last = file.placeAt(file.text().size() - 1).line;
  std::set<int> lines;
  for (const int middle : last <= longestWhole ? std::set{1} : wanted) {
    const int reach = last <= longestWhole ? last : context;
    for (int line = std::max(1, middle - reach); line <= std::min(last, middle + reach); ++line) {
      lines.insert(line);
    }
  }
  return lines;
}

} // namespace

std::string Pictures::add(const std::string& graph) {
  if (graph.empty()) {
    return "";
  }
  const auto [entry, isNew] = ids_.try_emplace(graph, "p" + std::to_string(ids_.size()));
  if (isNew) {
    pending_.push_back(graph);
  }
  return entry->second;
}

void Pictures::layOutNew(const Limits& limits, Warnings& warnings) try {
  const std::vector<std::string> graphs = std::exchange(pending_, {});
  if (graphs.empty()) {
    return;
  }
  for (const auto& [graph, picture] : llvm::zip(graphs, layOut(graphs, limits))) {
    markup_ += tag("figure", {{"id", ids_.at(graph)}, {"hidden", "hidden"}}, picture);
  }
} catch (const Error& error) {
  warnings.add(code::noPicture, {}, error.what());
}

std::string Listings::add(const Place& place) {
  if (!place || place.file->text().empty()) {
    return "";
  }
  Listing& listing =
      listings_.try_emplace(place.file->name(), Listing{"f" + std::to_string(listings_.size()), place.file})
          .first->second;
  listing.lines.insert(place.line);
  return listing.id;
}

Markup Listings::markup() const {
  constexpr std::size_t longestLine = 2000;
  Markup all;
  for (const auto& [name, listing] : listings_) {
    Markup lines;
    for (const int number : linesToList(*listing.file, listing.lines)) {
      const std::string_view whole = listing.file->line(number);
      const std::string_view shown = firstCharacters(whole, longestLine);
      lines += tag("span", {{"data-line", std::to_string(number)}},
                   escaped(std::string(shown) + (shown.size() < whole.size() ? "…\n" : "\n")));
    }
    all += tag("figure", {{"id", listing.id}, {"hidden", "hidden"}},
               tag("figcaption", {}, escaped(name)) + tag("pre", {}, lines));
  }
  return all;
}

} // namespace lowerc::driver
