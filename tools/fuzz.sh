#!/usr/bin/env bash
# Fuzzes one reader, and the lowering behind it, under AddressSanitizer and UndefinedBehaviorSanitizer:
#   tools/fuzz.sh READER [SECONDS [FOLDER...]]
# It starts from the project's own files and those under the folders. docs/input.md lists the readers.
source "$(dirname "$0")/common.sh"

reader=${1:-}
seconds=${2:-120}
folders=("${@:3}")

# The files to start from, and the sources whose quoted words make the dictionary.
case $reader in
bpel) seeds='*.bpel' words=(frontends/bpel/read frontends/bpel/lower/data grammars/XPath2.g4) ;;
imports | wsdl) seeds='*.wsdl' words=(frontends/common/xml frontends/conversation/read/service.cpp) ;;
xsd) seeds='*.xsd' words=(frontends/common/xml frontends/common/xsd) ;;
wscl) seeds='*.wscl' words=(frontends/conversation/read/protocol.cpp) ;;
clix) seeds='*.clix' words=(frontends/conversation/read/clix.cpp frontends/conversation/lower grammars/XPath2.g4) ;;
message) seeds='[0-9]*.xml' words=(frontends/conversation/messages) ;;
ljx) seeds='*.ljx' words=(frontends/littlejil/read grammars/JilCondition.g4) ;;
jul) seeds='juliette.xml' words=(frontends/littlejil/read/files.cpp) ;;
sess) seeds='*.sess' words=(grammars/Session.g4) ;;
spec) seeds='*.spec' words=(frontends/spec) ;;
props) seeds='*.props' words=(grammars/Props.g4 grammars/XPath2.g4 frontends/properties/functions.cpp) ;;
usage | policy | scenario | ispl | lir) seeds="*.$reader" words=("grammars/${reader^}.g4") ;;
*)
  echo "usage: tools/fuzz.sh READER [SECONDS [FOLDER...]]; docs/input.md lists the readers" >&2
  exit 2
  ;;
esac

install_packages clang-19 libclang-rt-19-dev llvm-19
build build-fuzz lowerc_fuzz -DCMAKE_CXX_COMPILER=clang++-19 -DLOWERC_FUZZ=ON -DLOWERC_MPI=OFF

work=build-fuzz/runs/$reader
mkdir -p "$work"/{corpus,findings,scratch}
find examples tests "${folders[@]}" -name "$seeds" -size -16k -exec cp --backup=numbered -t "$work/corpus" {} +
grep -rohE "\"[^\"\\ ]{1,40}\"|'[^'\"\\ ]{2,40}'" "${words[@]}" | tr "'" '"' | sort -u >"$work/dictionary"

# As much stack as lowerc itself has.
ulimit -s 1048576
ASAN_OPTIONS=detect_stack_use_after_return=0:malloc_context_size=2 \
  build-fuzz/bin/lowerc_fuzz "--reader=$reader" "--folder=$work/scratch" "${folders[@]/#/--search=}" \
  "-max_total_time=$seconds" -timeout=25 -rss_limit_mb=4096 -max_len=16384 -mutate_depth=3 -print_final_stats=1 \
  "-dict=$work/dictionary" "-artifact_prefix=$work/findings/" "$work/corpus"
