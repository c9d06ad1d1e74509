#include "frontends/bpel/read/project/checkout.h"

#include "frontends/bpel/read/project/composite.h"
#include "frontends/common/xml/locations.h"
#include "ir/core/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include <set>

namespace lowerc::bpel {

namespace fs = std::filesystem;

namespace {

bool isRepository(const fs::path& folder) {
  std::error_code problem;
  return llvm::any_of(std::array{".git", ".svn", ".hg"},
                      [&](const char* name) { return fs::exists(folder / name, problem); });
}

/// Such a folder has unrelated projects in it, and too many files.
bool isTooWide(const fs::path& folder) {
  llvm::SmallString<0> home;
  llvm::sys::path::home_directory(home);
  std::error_code problem;
  const auto isIt = [&](const fs::path& wide) { return fs::equivalent(folder, wide, problem); };
  return isIt("/") || isIt(home.str().str()) || isIt(fs::temp_directory_path(problem));
}

std::vector<fs::path> withDistinctContents(const std::vector<fs::path>& files) {
  std::set<std::string> contents;
  return ir::filterToVector(
      files, [&](const fs::path& file) { return files.size() == 1 || contents.insert(ir::readBytes(file)).second; });
}

/// `file` is a path in the composite, `SERVICE?WSDL` or `SERVICE?XSD=PATH`.
std::vector<fs::path> filesOfComposite(const Composite& composite, const std::string& file) {
  const auto [path, query] = llvm::StringRef(file).split('?');
  std::string location = query.contains('=') ? query.split('=').second.str() : path.str();
  for (const xml::Node* service : composite.root().all("service")) {
    if (query.equals_insensitive("wsdl") && (*service)["name"] == path) {
      location = (*service)["wsdlLocation"];
    }
  }
  return xml::filesMeantBy({composite.folder() / xml::pathOfLocation(location)});
}

/// NetBeans saves `http://host:80/a?wsdl` as `host_80/a.wsdl`, and `a?xsd=1` as `a.xsd_1.xsd`.
std::string retrievedCopyOf(llvm::StringRef address) {
  const auto [path, query] = address.split("://").second.split('?');
  std::string file = path.str() + (query.empty() ? "" : "." + query.lower());
  std::replace_if(file.begin(), file.end(), [](char each) { return each == ':' || each == '='; }, '_');
  return query.contains('=') ? file + "." + query.split('=').first.lower() : file;
}

} // namespace

bool isBuildOutput(const fs::path& path) {
  return llvm::is_contained(path, "SCA-INF");
}

Checkout::Checkout(const fs::path& project, const std::vector<std::string>& furtherFolders) {
  constexpr std::size_t mostWithoutRepository = 4;
  constexpr std::size_t deepest = 64;
  folders_ = {project.empty() ? "." : project};
  while (!isRepository(folders_.back()) && folders_.size() < deepest) {
    const fs::path above = (folders_.back() / "..").lexically_normal();
    if (isTooWide(above)) {
      break;
    }
    folders_.push_back(above);
  }
  if (!isRepository(folders_.back())) {
    // From 12c on, the sources of a project lie in its folder `SOA`.
    std::error_code problem;
    const bool isNested = fs::weakly_canonical(folders_.front(), problem).filename() == "SOA";
    folders_.resize(std::min(folders_.size(), mostWithoutRepository + (isNested ? 1 : 0)));
  }
  llvm::append_range(folders_, furtherFolders);
}

const Checkout::Paths& Checkout::filesOf(std::size_t index) {
  constexpr int mostEntries = 500'000;
  const auto [known, isNew] = files_.try_emplace(index);
  if (!isNew) {
    return known->second;
  }
  std::error_code problem;
  const fs::path below = index > 0 ? fs::weakly_canonical(folders_[index - 1], problem) : "";
  int entries = 0;
  for (fs::recursive_directory_iterator entry(folders_[index], fs::directory_options::skip_permission_denied, problem);
       !problem && entry != end(entry) && ++entries < mostEntries; entry.increment(problem)) {
    const fs::path name = entry->path().filename();
    if (std::error_code ignored; !entry->is_directory(ignored)) {
      known->second.push_back(entry->path().lexically_normal());
    } else if (name.string().starts_with('.') || isBuildOutput(name) ||
               (entry.depth() == 0 && fs::equivalent(entry->path(), below, ignored))) {
      entry.disable_recursion_pending();
    }
  }
  llvm::sort(known->second);
  return known->second;
}

Checkout::Paths Checkout::endingIn(const std::string& ending) {
  const std::string wanted = fs::path("/" + ending).lexically_normal();
  const llvm::StringRef name = llvm::sys::path::filename(wanted);
  Paths found;
  for (std::size_t index = 0; index < folders_.size() && found.empty(); ++index) {
    llvm::copy_if(filesOf(index), std::back_inserter(found), [&](const fs::path& file) {
      std::error_code problem;
      return llvm::StringRef(file.native()).endswith_insensitive(name) &&
             llvm::StringRef(fs::absolute(file, problem).lexically_normal().native()).endswith_insensitive(wanted);
    });
  }
  return withDistinctContents(found);
}

Checkout::Paths Checkout::inStore(const std::string& path) {
  llvm::StringRef rest = llvm::StringRef(path).ltrim('/');
  if (rest.consume_front("deployed-composites/")) {
    return inDeployedComposite(rest.str());
  }
  const Paths found = endingIn(rest.str());
  // Teams often keep what the store has under `apps` in a folder of another name. A file's name alone proves nothing.
  return found.empty() && rest.consume_front("apps/") && rest.contains('/') ? endingIn(rest.str()) : found;
}

Checkout::Paths Checkout::inDeployedComposite(const std::string& address) {
  const auto [revision, file] = llvm::StringRef(address).split('/').second.split('/');
  if (file.startswith("apps/")) {
    return inStore(file.str());
  }
  const llvm::StringRef name = revision.split('!').first.split("_rev").first;
  Paths found;
  for (std::size_t index = 0; index < folders_.size() && found.empty(); ++index) {
    for (const fs::path& path : filesOf(index)) {
      try {
        if (path.filename() == "composite.xml" && llvm::StringRef(ir::readBytes(path)).contains(name)) {
          if (const Composite composite(path); composite.root()["name"] == name) {
            llvm::append_range(found, filesOfComposite(composite, file.str()));
          }
        }
      } catch (const ir::Error&) {
        continue; // It is reported where that composite is checked.
      }
    }
  }
  return withDistinctContents(found);
}

Checkout::Paths Checkout::inCatalog(const fs::path& catalog, const std::string& location, int depth) {
  constexpr int deepest = 4;
  // For each kind of entry: the attribute with the location, and the one with the file.
  static const std::map<std::string, std::pair<const char*, const char*>> kinds = {
      {"system", {"systemId", "uri"}},
      {"uri", {"name", "uri"}},
      {"rewriteSystem", {"systemIdStartString", "rewritePrefix"}},
      {"rewriteURI", {"uriStartString", "rewritePrefix"}},
      {"wsdlEntry", {"location", "classpath"}},
      {"schemaEntry", {"location", "classpath"}}};
  Paths found;
  if (std::error_code problem; depth > deepest || !fs::is_regular_file(catalog, problem)) {
    return found;
  }
  xml::forEachElement(*xml::parseFile(catalog), [&](const xml::Node& entry) {
    if (found.empty() && entry.name.local == "nextCatalog") {
      found = inCatalog(catalog.parent_path() / xml::pathOfLocation(entry["catalog"]), location, depth + 1);
    }
    const auto kind = kinds.find(entry.name.local);
    llvm::StringRef rest = location;
    if (!found.empty() || kind == kinds.end() || !rest.consume_front(entry[kind->second.first]) ||
        (!rest.empty() && !entry.name.local.starts_with("rewrite"))) {
      return;
    }
    const std::string file = entry[kind->second.second] + rest.str();
    // NetBeans names a file of another project as `nb-uri:PROJECT#PATH`.
    if (llvm::StringRef other = file; other.consume_front("nb-uri:")) {
      found = endingIn(xml::pathOfLocation(other.split('#').first.str()) /
                       xml::pathOfLocation(other.split('#').second.str()));
    } else {
      found = xml::filesMeantBy({catalog.parent_path() / xml::pathOfLocation(file)});
    }
  });
  return found;
}

Checkout::Paths Checkout::filesAt(const std::string& location) {
  for (const fs::path& folder : folders_) {
    if (const Paths found = inCatalog((folder / "catalog.xml").lexically_normal(), location, 0); !found.empty()) {
      return found;
    }
  }
  const std::string path = xml::pathOfLocation(location);
  const llvm::StringRef deployed = llvm::StringRef(path).split("/soa-infra/services/").second;
  if (!deployed.empty()) {
    return inDeployedComposite(deployed.str());
  }
  if (location.starts_with("http")) {
    return endingIn(retrievedCopyOf(location));
  }
  return location.starts_with("oramds:") ? inStore(path) : Paths();
}

} // namespace lowerc::bpel
