#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs every test. Arguments go to CMake.
source "$(dirname "$0")/common.sh"

install_packages libxml2-utils spin
install_mpi
build build all -DLOWERC_TESTS=ON "$@"
ctest --test-dir build --output-on-failure --parallel "$(nproc)"
