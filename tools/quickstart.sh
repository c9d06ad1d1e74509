#!/usr/bin/env bash
# Installs what is missing, builds lowerc, and checks the loan example.
source "$(dirname "$0")/common.sh"

build build lowerc

command=(build/bin/lowerc check examples/loan-approval/loan.bpel examples/loan-approval/loan.props)
printf '\n$ %s\n' "${command[*]}"
status=0
"${command[@]}" || status=$?
if ((status != 1)); then
  echo "lowerc ended with status $status, but the example should give 1." >&2
  exit 1
fi
printf '\nlowerc is built as build/bin/lowerc. Two of these properties are meant to be violated.\n'
