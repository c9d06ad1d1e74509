#include "ir/core/diagnostics.h"
#include "tools/lowerc/output/files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

namespace lowerc::driver {

using namespace ir;

namespace {

std::error_code writeAndClose(int descriptor, const std::string& text) {
  llvm::raw_fd_ostream stream(descriptor, true);
  stream << text;
  stream.close();
  const std::error_code problem = stream.error();
  stream.clear_error();
  return problem;
}

std::error_code replace(const std::filesystem::path& target, const std::string& text) {
  llvm::SmallString<128> draft;
  llvm::sys::fs::createUniquePath(".lowerc-%%%%%%%%", draft, false);
  const std::filesystem::path beside = target.parent_path() / draft.c_str();
  int descriptor = -1;
  if (const auto problem = llvm::sys::fs::openFileForWrite(beside.string(), descriptor, llvm::sys::fs::CD_CreateNew)) {
    return problem;
  }
  std::error_code ignored;
  if (const std::filesystem::file_status old = std::filesystem::status(target, ignored); exists(old)) {
    std::filesystem::permissions(beside, old.permissions(), ignored);
  }
  std::error_code problem = writeAndClose(descriptor, text);
  if (!problem) {
    std::filesystem::rename(beside, target, problem);
  }
  std::filesystem::remove(beside, ignored);
  return problem;
}

} // namespace

void refuseToWrite(const std::string& path, const std::error_code& cause) {
  throw Error(code::unwritableFile, wholeFile(path), "cannot write the file: " + cause.message());
}

bool namesOpenFile(const std::string& path) {
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

bool isStream(const std::string& path) {
  std::error_code problem;
  const std::filesystem::file_status status = std::filesystem::status(path, problem);
  return namesOpenFile(path) || (exists(status) && !is_regular_file(status));
}

std::filesystem::path targetOf(const std::string& path) {
  constexpr int mostLinks = 40;
  std::error_code problem;
  std::filesystem::path target = std::filesystem::absolute(path, problem);
  for (int count = 0; count < mostLinks && std::filesystem::is_symlink(target, problem); ++count) {
    target = target.parent_path() / std::filesystem::read_symlink(target, problem);
  }
  const std::filesystem::path canonical = std::filesystem::weakly_canonical(target, problem);
  return problem ? target : canonical;
}

void writeWhole(const std::string& path, const std::string& text) {
  std::error_code problem;
  const std::filesystem::file_status status = std::filesystem::status(path, problem);
  if (isStream(path)) {
    int descriptor = -1;
    problem =
        llvm::sys::fs::openFileForWrite(path, descriptor, llvm::sys::fs::CD_OpenExisting, llvm::sys::fs::OF_Append);
    if (!problem) {
      problem = writeAndClose(descriptor, text);
    }
  } else if (exists(status) && !llvm::sys::fs::can_write(path)) {
    problem = std::make_error_code(std::errc::permission_denied);
  } else if (status_known(status)) {
    problem = replace(targetOf(path), text);
  }
  if (problem) {
    refuseToWrite(path, problem);
  }
}

} // namespace lowerc::driver
