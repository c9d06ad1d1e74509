// Finds in a source tree the files that a project names by where they are deployed. Nothing is fetched.
#pragma once

#include "frontends/common/xml/document.h"

#include <filesystem>
#include <map>

namespace lowerc::bpel {

/// Whether the path lies in a folder that Oracle's build fills with copies of the sources.
bool isBuildOutput(const std::filesystem::path& path);

class Checkout {
public:
  /// The tree reaches from the project's folder up to the root of its repository or, outside one, three folders up.
  /// `furtherFolders` belong to it too.
  Checkout(const std::filesystem::path& project, const std::vector<std::string>& furtherFolders);

  /// By a `catalog.xml`, by a path in Oracle's metadata store, by the address of a deployed composite, or as a copy
  /// that is named after its address. It gives the nearest files, and of those with the same content only one.
  std::vector<std::filesystem::path> filesAt(const std::string& location);

private:
  using Paths = std::vector<std::filesystem::path>;

  Paths inCatalog(const std::filesystem::path& catalog, const std::string& location, int depth);
  Paths inStore(const std::string& path);
  /// `address` is `PARTITION/COMPOSITE/FILE`.
  Paths inDeployedComposite(const std::string& address);
  Paths endingIn(const std::string& ending);
  /// Those under the folder at this index that are under no earlier one.
  const Paths& filesOf(std::size_t index);

  /// The nearest first.
  Paths folders_;
  std::map<std::size_t, Paths> files_;
};

} // namespace lowerc::bpel
