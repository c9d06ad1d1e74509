#!/usr/bin/env bash
# Checks formatting and scripts, and runs clang-tidy on all code, or on the folders named, such as `control`.
# It needs the build folder that tools/test.sh makes.
source "$(dirname "$0")/common.sh"

install_packages git jq clang-19 clang-format-19 clang-tidy-19 shellcheck flake8

files() {
  git ls-files --cached --others --exclude-standard "$@"
}

# Most of clang-tidy's time goes into the libraries' headers, so it takes each group of folders as one file.
# The largest come first, to keep all cores busy.
units() {
  local wanted="${*:-.}" unit
  jq -r '.[].file' build/compile_commands.json | grep -v /generated/ | while read -r unit; do
    if [[ "$(basename "$unit")" =~ ${wanted// /|} ]]; then
      echo "$(grep -c '#include' "$unit") $unit"
    fi
  done | sort -rn | cut -d' ' -f2-
}

mapfile -t include_flags < <(jq -r '.[].command' build/compile_commands.json | grep -oE -- '-(I|isystem )[^ ]+' |
  grep -v /include/lowerc_ | tr -d ' ' | sort -u)

files '*.cpp' '*.h' | xargs clang-format-19 --dry-run --Werror
files '*.sh' .ci/run | xargs shellcheck --external-sources --source-path=SCRIPTDIR --source-path=tools
files '*.py' | xargs /usr/bin/python3 -m flake8 --max-line-length=120
# The build reads whole folders as one file, where a header can lean on what another has included.
compile_header=(clang++-19 -std=c++20 -fno-char8_t -w -I. "${include_flags[@]}" -xc++-header)
"${compile_header[@]}" tools/clang-prelude.h -o build/prelude.pch
files '*.h' | grep -v ^tools/clang-prelude |
  xargs -n 20 -P "$(nproc)" "${compile_header[@]}" -fsyntax-only -include-pch build/prelude.pch
# libstdc++ 12's own stable_sort uses a function that it deprecates.
units "$@" | xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-19 -p build --config-file=.clang-tidy --quiet \
  --extra-arg=-fno-caret-diagnostics --extra-arg=-Wno-deprecated-declarations \
  --extra-arg=-include --extra-arg="$PWD/tools/clang-prelude.h"
