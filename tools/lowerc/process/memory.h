// How much memory there is, and how much a process takes.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <filesystem>

namespace lowerc::driver {

/// The tightest limit of this process's control group and those above it, as a container sets one; else `SIZE_MAX`.
/// `root` is where `/proc` and `/sys` lie.
std::size_t controlGroupBytes(const std::filesystem::path& root = "/");
/// What `ulimit -v` and `ulimit -d` allow; else `SIZE_MAX`.
std::size_t addressSpaceBytes();
/// The least of those two and the machine's memory.
std::size_t availableBytes();

/// 0 if the process is gone.
std::size_t residentBytes(pid_t process);

} // namespace lowerc::driver
