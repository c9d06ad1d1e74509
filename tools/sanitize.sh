#!/usr/bin/env bash
# Runs the unit tests under AddressSanitizer and UndefinedBehaviorSanitizer, without those that read a whole corpus or
# ask a peer. Clang builds them in a third of GCC's time.
source "$(dirname "$0")/common.sh"

install_packages clang-19 libclang-rt-19-dev llvm-19 libxml2-utils
build build-sanitized lowerc_tests -DCMAKE_CXX_COMPILER=clang++-19 -DLOWERC_SANITIZE=ON -DLOWERC_MPI=OFF
LOWERC_RANDOM_ROUNDS=5 ctest --test-dir build-sanitized --output-on-failure --parallel "$(nproc)" \
  --label-regex lowerc_tests --exclude-regex 'corpus|mcmas|support_table'
