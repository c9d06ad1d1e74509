#!/usr/bin/env bash
# Builds the Debian packages, into build/packages.
source "$(dirname "$0")/common.sh"

install_packages dpkg-dev file
install_mpi
build build lowerc
rm -rf build/packages
cpack --config build/CPackConfig.cmake -B build/packages
