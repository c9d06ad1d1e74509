#!/usr/bin/env bash
# Checks formatting and shell scripts, and runs clang-tidy on what has changed, or with --all on everything.
# It needs the build folder that tools/test.sh makes.
source "$(dirname "$0")/common.sh"

install_packages git clang-format-19 clang-tidy-19 shellcheck

files() {
  git ls-files --cached --others --exclude-standard "$@"
}

# What this branch adds to the main line or, on the main line, its last commit; and what is not committed.
changed_files() {
  local base
  base=$(git merge-base HEAD origin/main 2>/dev/null || git rev-parse HEAD)
  if [[ "$base" == "$(git rev-parse HEAD)" ]]; then
    base=$(git rev-parse --verify --quiet HEAD~1 || git hash-object -t tree /dev/null)
  fi
  git diff --name-only --diff-filter=d "$base"
  git ls-files --others --exclude-standard
}

# A changed header is checked through the sources that include it directly.
changed_sources() {
  local file
  changed_files | while read -r file; do
    case "$file" in
      .clang-tidy) files '*.cpp' ;;
      *.cpp) echo "$file" ;;
      *.h) git grep -l --untracked -F "\"$file\"" -- '*.cpp' || true ;;
    esac
  done | sort -u
}

files '*.cpp' '*.h' | xargs clang-format-19 --dry-run --Werror
files '*.sh' .ci/run | xargs shellcheck --external-sources --source-path=SCRIPTDIR --source-path=tools

if [[ "${1:-}" == --all ]]; then
  sources=$(files '*.cpp')
else
  sources=$(changed_sources)
fi
echo "Running clang-tidy on $(wc -w <<<"$sources") files"
xargs --no-run-if-empty -n 1 -P "$(nproc)" clang-tidy-19 -p build --quiet --extra-arg=-fno-caret-diagnostics <<<"$sources"
