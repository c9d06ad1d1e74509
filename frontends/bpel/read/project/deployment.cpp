// Apache ODE's deployment descriptor, `deploy.xml`, which lies beside a process.
#include "frontends/bpel/read/project/project.h"

#include <filesystem>

namespace lowerc::bpel {

std::shared_ptr<const xml::Node> readDeployment(const std::string& processFile, const std::string& name) {
  const std::string path = (std::filesystem::path(processFile).parent_path() / "deploy.xml").string();
  if (std::error_code problem; !std::filesystem::exists(path, problem)) {
    return nullptr;
  }
  const std::shared_ptr<const xml::Node> root = xml::parseFile(path);
  for (const xml::Node* entry : root->all("process")) {
    if (entry->qualified("name").local == name) {
      return {root, entry};
    }
  }
  return nullptr;
}

} // namespace lowerc::bpel
