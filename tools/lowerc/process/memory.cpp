#include "tools/lowerc/process/memory.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

namespace lowerc::driver {

namespace {

/// Inside a container, the group's path may not exist, and its limit is that of the hierarchy's root.
std::size_t tightestUpFrom(std::filesystem::path folder, llvm::StringRef group, const char* file) {
  std::size_t tightest = SIZE_MAX;
  for (const std::filesystem::path& part : std::filesystem::path(group.str())) {
    folder /= part.relative_path();
    if (std::size_t bytes = 0; std::ifstream(folder / file) >> bytes) {
      tightest = std::min(tightest, bytes);
    }
  }
  return tightest;
}

} // namespace

std::size_t controlGroupBytes(const std::filesystem::path& root) {
  const std::filesystem::path mounted = root / "sys/fs/cgroup";
  std::size_t tightest = SIZE_MAX;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto [controllers, group] = llvm::StringRef(line).split(':').second.split(':');
    // Version 2 has one hierarchy, which names no controller.
    if (controllers.empty()) {
      tightest = std::min(tightest, tightestUpFrom(mounted, group, "memory.max"));
    } else if (llvm::is_contained(llvm::split(controllers, ','), "memory")) {
      tightest = std::min(tightest, tightestUpFrom(mounted / "memory", group, "memory.limit_in_bytes"));
    }
  }
  return tightest;
}

std::size_t addressSpaceBytes() {
  std::size_t tightest = SIZE_MAX;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
      tightest = std::min<std::size_t>(tightest, limit.rlim_cur);
    }
  }
  return tightest;
}

std::size_t availableBytes() {
  const std::size_t machine = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return std::min({machine, controlGroupBytes(), addressSpaceBytes()});
}

std::size_t residentBytes(pid_t process) {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

} // namespace lowerc::driver
