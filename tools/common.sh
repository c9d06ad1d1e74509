# shellcheck shell=bash
# Shared by the scripts beside it. Sourcing it moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs those of the named Debian packages that are missing.
install_packages() {
  local missing=() package
  for package in "$@"; do
    if [[ "$(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null)" != installed ]]; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} == 0)); then
    return
  fi
  echo "Installing ${missing[*]}"
  local as_root=()
  if ((EUID != 0)); then
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# With it, the next build has the module for mpirun.
install_mpi() {
  install_packages libopenmpi-dev openmpi-bin
}

# build FOLDER TARGET [CMAKE OPTION...]
build() {
  local folder=$1 target=$2
  shift 2
  install_packages g++ cmake ninja-build ccache antlr4 libantlr4-runtime-dev libpugixml-dev llvm-14-dev \
    libncurses-dev libcli11-dev libmimalloc-dev libzip-dev libz3-dev libbdd-dev doctest-dev
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING "$@"
  # Lets checkouts in different folders share compiled objects.
  CCACHE_BASEDIR=$PWD cmake --build "$folder" --target "$target" --parallel "$(nproc)"
}
