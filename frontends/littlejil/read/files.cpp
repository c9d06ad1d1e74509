#include "frontends/common/xml/locations.h"
#include "frontends/littlejil/read/reader.h"
#include "ir/core/limits.h"

#include <llvm/ADT/StringRef.h>
#include <zip.h>

namespace lowerc::jil {

using namespace ir;

namespace {

constexpr const char* manifestName = "juliette.xml";

/// A zip archive in memory. Nothing is ever unpacked to disk.
class Package {
public:
  Package(std::string path, std::string bytes) : path_(std::move(path)), bytes_(std::move(bytes)) {
    zip_error_t problem;
    zip_error_init(&problem);
    zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, &problem);
    archive_.reset(source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &problem) : nullptr);
    const std::string cause = zip_error_strerror(&problem);
    zip_error_fini(&problem);
    if (archive_ == nullptr) {
      zip_source_free(source);
      throw Error(code::unreadableFile, wholeFile(path_), "cannot read the package: " + cause);
    }
  }

  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
      const char* name = zip_get_name(archive_.get(), index, 0);
      // macOS adds a shadow of each file.
      if (name != nullptr && !llvm::StringRef(name).startswith("__MACOSX/")) {
        all.emplace_back(name);
      }
    }
    return all;
  }

  /// The entry of this name, or else the one that differs from it only in case, slashes and escapes.
  std::string entryFor(const std::string& name, const Place& wantedAt) const {
    if (zip_name_locate(archive_.get(), name.c_str(), 0) >= 0) {
      return name;
    }
    const auto plain = [](const std::string& each) {
      return xml::foldedCase(xml::pathOfLocation(each).lexically_normal());
    };
    std::vector<std::string> alike = names();
    std::erase_if(alike, [&, wanted = plain(name)](const std::string& each) { return plain(each) != wanted; });
    if (alike.size() > 1) {
      throw Error(code::duplicateName, wantedAt,
                  inQuotes(name) + " could be " + inQuotes(alike[0]) + " or " + inQuotes(alike[1]) + " in the package");
    }
    return alike.empty() ? name : alike.front();
  }

  std::unique_ptr<xml::Node> document(const std::string& name, const Place& wantedAt) {
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen(archive_.get(), name.c_str(), 0),
                                                                  zip_fclose);
    if (file == nullptr) {
      throw Error(code::unreadableFile, wantedAt,
                  "cannot read " + inQuotes(name) + " in the package: " + zip_strerror(archive_.get()));
    }
    std::string text;
    std::string block(std::size_t{1} << 16U, '\0');
    while (const zip_int64_t count = zip_fread(file.get(), block.data(), block.size())) {
      if (count < 0) {
        throw Error(code::unreadableFile, wantedAt,
                    "cannot read " + inQuotes(name) + " in the package: " + zip_file_strerror(file.get()));
      }
      text.append(block, 0, count);
      unpacked_ += count;
      if (unpacked_ > limits::fileMegabytes << 20U) {
        throw Error(code::limit, wholeFile(path_),
                    "the package's modules are larger than " + std::to_string(limits::fileMegabytes) + " MB");
      }
    }
    return xml::parseDocument(path_ + "!" + name, text);
  }

private:
  std::string path_;
  std::string bytes_;
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive_{nullptr, zip_discard};
  std::size_t unpacked_ = 0;
};

void readPackage(const std::string& path, std::string bytes, Program& program, Warnings& warnings) {
  Package package(path, std::move(bytes));
  const std::vector<std::string> names = package.names();
  const auto manifest = llvm::find_if(names, [](const std::string& name) {
    return xml::foldedCase(xml::pathOfLocation(name).filename()) == manifestName;
  });
  if (manifest == names.end()) {
    throw Error(code::invalidDocument, wholeFile(path),
                std::string("the package has no ") + manifestName + ", which names its modules");
  }
  // A package that was zipped again with its folder has everything one level down.
  const std::string folder = manifest->substr(0, manifest->find_last_of("/\\") + 1);
  const std::unique_ptr<xml::Node> root = package.document(*manifest, wholeFile(path));
  if (!program.entryPoint) {
    program.entryPoint = {root->required("entry-point"), root->place};
  }
  for (const xml::Node* module : root->all("import-module")) {
    const std::string entry = package.entryFor(folder + module->required("name"), module->place);
    readModule(*package.document(entry, module->place), program, warnings);
  }
}

} // namespace

Program readProgram(const std::vector<std::string>& paths, Warnings& warnings) {
  Program program;
  for (const std::string& path : paths) {
    std::string bytes = readBytes(path);
    if (llvm::StringRef(path).endswith_insensitive(".jul")) {
      readPackage(path, std::move(bytes), program, warnings);
    } else {
      readModule(*xml::parseDocument(path, bytes), program, warnings);
    }
  }
  if (program.topLevel.empty()) {
    throw Error(code::invalidDocument, wholeFile(paths.front()), "there is no step in this file");
  }
  return program;
}

} // namespace lowerc::jil
