#!/usr/bin/env bash
# Installs what is missing, builds lowerc, and checks the loan example.
source "$(dirname "$0")/common.sh"

build build lowerc
check_loan build/bin/lowerc examples/loan-approval
printf '\nlowerc is built as build/bin/lowerc. Two of these properties are meant to be violated.\n'
