#include "tools/lowerc/allocation.h"

#include "tools/lowerc/process/workers.h"

#include <llvm/Support/ErrorHandling.h>
#include <unistd.h>

#ifdef LOWERC_MIMALLOC
#include <mimalloc.h>
#endif

#include <cstdio>

namespace lowerc::driver {

namespace {

/// Null until `main` has begun.
std::terminate_handler usualTermination = nullptr;

[[noreturn]] void endForLackOfMemory() {
  constexpr int undecided = 3;
  std::fputs("lowerc: error: memory ran out [limit-exceeded]\n", stderr);
  _exit(undecided);
}

[[noreturn]] void onFailedAllocation() {
  if (usualTermination == nullptr) {
    endForLackOfMemory();
  }
  noteFailedAllocation();
  throw std::bad_alloc();
}

} // namespace

void throwWhenMemoryRunsOut() {
  usualTermination = std::set_terminate([] {
    if (hasFailedAllocation()) {
      endForLackOfMemory();
    }
    usualTermination();
  });
  llvm::install_bad_alloc_error_handler(
      [](void* /*data*/, const char* /*reason*/, bool /*wantsDump*/) { onFailedAllocation(); });
#ifdef LOWERC_MIMALLOC
  // For the libraries that call `malloc` themselves.
  mi_register_error(
      [](int error, void* /*data*/) {
        if (error == ENOMEM) {
          noteFailedAllocation();
        }
      },
      nullptr);
#endif
}

} // namespace lowerc::driver

#ifdef LOWERC_MIMALLOC
// mimalloc's own versions of these never throw. Its `operator delete` stays.
// NOLINTBEGIN(misc-new-delete-overloads)
void* operator new(std::size_t size) {
  void* block = mi_malloc(size);
  if (block == nullptr) {
    lowerc::driver::onFailedAllocation();
  }
  return block;
}

void* operator new(std::size_t size, std::align_val_t alignment) {
  void* block = mi_malloc_aligned(size, static_cast<std::size_t>(alignment));
  if (block == nullptr) {
    lowerc::driver::onFailedAllocation();
  }
  return block;
}

void* operator new[](std::size_t size) {
  return operator new(size);
}

void* operator new[](std::size_t size, std::align_val_t alignment) {
  return operator new(size, alignment);
}
// NOLINTEND(misc-new-delete-overloads)
#endif
