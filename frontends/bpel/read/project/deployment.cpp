#include "frontends/bpel/read/project/deployment.h"

#include <filesystem>

namespace lowerc::bpel {

namespace {

std::string descriptorOf(const std::string& processFile) {
  return (std::filesystem::path(processFile).parent_path() / "deploy.xml").string();
}

} // namespace

bool hasDescriptor(const std::string& processFile) {
  std::error_code problem;
  return std::filesystem::exists(descriptorOf(processFile), problem);
}

std::shared_ptr<const xml::Node> readDeployment(const std::string& processFile, const std::string& name) {
  if (!hasDescriptor(processFile)) {
    return nullptr;
  }
  const std::string path = descriptorOf(processFile);
  const std::shared_ptr<const xml::Node> root = xml::parseFile(path);
  for (const xml::Node* entry : root->all("process")) {
    if (entry->qualified("name").local == name) {
      return {root, entry};
    }
  }
  return nullptr;
}

} // namespace lowerc::bpel
