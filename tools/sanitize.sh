#!/usr/bin/env bash
# Runs the tests under AddressSanitizer and UndefinedBehaviorSanitizer, without those of the corpus.
source "$(dirname "$0")/common.sh"

install_packages libxml2-utils
build build-sanitized lowerc_tests -DLOWERC_WERROR=ON -DLOWERC_SANITIZE=ON
LOWERC_RANDOM_ROUNDS=5 ctest --test-dir build-sanitized --output-on-failure --parallel "$(nproc)" --exclude-regex 'corpus|mcmas|system|differential|promela|support_table'
