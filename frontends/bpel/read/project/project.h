// What a process gets from outside its own file: from its composite, its deployment descriptor and its server.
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

/// Stands in for the files that Oracle's server has, and projects lack: the message of the runtime faults, and as much
/// of the human task service as the designer's own activities use. A project's copy of such a file comes first.
void supplyDefinitionsOfOracle(xml::Library& library);
/// The faults by which one of the server's own services says that it is out of order.
std::vector<xml::QName> runtimeFaultsOfService(const xml::QName& partnerLinkType);

/// The entry for the process of this local name in Apache ODE's `deploy.xml`; null if there is none.
std::shared_ptr<const xml::Node> readDeployment(const std::string& processFile, const std::string& name);

} // namespace lowerc::bpel
