# shellcheck shell=bash
# Shared by the scripts beside it. Sourcing it moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

apt_get() {
  local as_root=()
  if ((EUID != 0)); then
    as_root=(sudo)
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -y -qq "$@"
}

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
  apt_get update
  apt_get install --no-install-recommends "${missing[@]}"
}

install_build_tools() {
  install_packages g++ cmake ninja-build ccache antlr4 libantlr4-runtime-dev libpugixml-dev llvm-14-dev \
    libncurses-dev libcli11-dev libmimalloc-dev libzip-dev libz3-dev libbdd-dev libcereal-dev doctest-dev graphviz \
    libxml2-dev libxslt1-dev
}

# With it, the next build has the module for mpirun.
install_mpi() {
  install_packages libopenmpi-dev openmpi-bin
}

# check_loan PROGRAM FOLDER: checks the loan example that lies in the folder, and fails unless it gives its verdicts.
check_loan() {
  local command=("$1" check "$2/loan.bpel" "$2/loan.props") status=0
  printf '\n$ %s\n' "${command[*]}"
  "${command[@]}" || status=$?
  if ((status != 1)); then
    echo "lowerc ended with status $status, but the example should give 1." >&2
    return 1
  fi
}

# build FOLDER TARGET [CMAKE OPTION...]
build() {
  local folder=$1 target=$2
  shift 2
  install_build_tools
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING "$@"
  # Lets checkouts in different folders share compiled objects.
  CCACHE_BASEDIR=$PWD cmake --build "$folder" --target "$target" --parallel "$(nproc)"
}
