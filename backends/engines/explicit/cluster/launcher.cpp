#include "backends/engines/explicit/cluster/launcher.h"

#include "backends/engines/explicit/cluster/wire.h"
#include "ir/core/diagnostics.h"

#include <llvm/Support/DynamicLibrary.h>
#include <llvm/Support/FileSystem.h>

#include <cstdlib>
#include <filesystem>

namespace lowerc::backends {

namespace {

unsigned numberInEnvironment(const char* name) {
  unsigned number = 0;
  return llvm::StringRef(std::getenv(name)).getAsInteger(10, number) ? 0 : number;
}

} // namespace

std::optional<unsigned> launchedRank() {
  if (numberInEnvironment("OMPI_COMM_WORLD_SIZE") < 2) {
    return std::nullopt;
  }
  return numberInEnvironment("OMPI_COMM_WORLD_RANK");
}

std::unique_ptr<Cluster> joinCluster(const char* program) {
  std::filesystem::path path = llvm::sys::fs::getMainExecutable(program, reinterpret_cast<void*>(&joinCluster));
  path = path.parent_path().parent_path() / "lib" / "lowerc" / "lowerc-mpi.so";
  std::string problem;
  auto module = llvm::sys::DynamicLibrary::getPermanentLibrary(path.c_str(), &problem);
  void* join = module.isValid() ? module.getAddressOfSymbol("lowercJoinCluster") : nullptr;
  if (join == nullptr) {
    throw ir::Error(ir::code::unsupported, {},
                    "this lowerc has no MPI support; run it without mpirun, install lowerc-mpi, or build it where Open "
                    "MPI is installed (" +
                        problem + ")");
  }
  return std::unique_ptr<Cluster>(reinterpret_cast<Cluster* (*)()>(join)());
}

bool isUnanimous(Cluster& cluster, const std::string& text) {
  const Message own = pack(text);
  if (cluster.rank() != Cluster::leader) {
    reply(cluster, own);
    return std::get<0>(unpack<bool>(cluster.receive(Cluster::leader)));
  }
  bool isSame = true;
  for (unsigned rank = 1; rank < cluster.size(); ++rank) {
    isSame = cluster.receive(rank) == own && isSame;
  }
  broadcast(cluster, pack(isSame));
  return isSame;
}

} // namespace lowerc::backends
