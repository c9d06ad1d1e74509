#pragma once

#include "frontends/bpel/read/project/checkout.h"
#include "frontends/bpel/read/project/composite.h"
#include "frontends/common/xml/library.h"

namespace lowerc::bpel {

/// The file of a process, and what lies around it.
struct ProcessFile {
  std::string path;
  std::shared_ptr<Checkout> checkout;
  /// Either may be null. A process that lies in a composite's folder need not be a component.
  std::shared_ptr<const Composite> composite;
  const Component* component = nullptr;
};

/// Each path is of a process, or of a composite, which stands for its processes. Throws a located `ir::Error`.
std::vector<ProcessFile> processFilesAt(const std::vector<std::string>& paths,
                                        const std::vector<std::string>& searchFolders, ir::Warnings& warnings);
/// Tells the library where the project keeps its definitions. The process's own imports come before this.
void addDefinitionsOfComposite(const ProcessFile& file, xml::Library& library);
/// Leaves out each process that a `composite.xml` among the paths names, and each composite that has no process.
std::vector<std::string> groupByComposite(const std::vector<std::string>& paths);

} // namespace lowerc::bpel
