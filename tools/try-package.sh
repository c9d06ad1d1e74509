#!/usr/bin/env bash
# Builds the Debian packages, installs them on this machine, uses them away from the checkout, and removes them again.
source "$(dirname "$0")/common.sh"

if dpkg-query -W lowerc &>/dev/null; then
  echo "lowerc is installed already, and would be removed; remove it first." >&2
  exit 2
fi
tools/package.sh
elsewhere=$(mktemp -d)
trap 'apt_get purge lowerc lowerc-mpi; rm -rf "$elsewhere"' EXIT
# Some container images are set up to leave documentation out.
apt_get install -o 'Dpkg::Options::=--path-include=/usr/share/*' "$PWD"/build/packages/*.deb
cd "$elsewhere"

loan=/usr/share/doc/lowerc/examples/loan-approval
check_loan /usr/bin/lowerc "$loan"
/usr/bin/lowerc check "$loan/loan.bpel" --format=html -o loan.html
grep -q '<svg' loan.html
for library in $(ldd /usr/bin/lowerc | grep -oE 'lib(z3|zip|pugixml|mimalloc)'); do
  dpkg-query -W -f='${Depends}' lowerc | grep -q "$library"
done
test -s /usr/share/man/man1/lowerc.1
test -s /usr/share/bash-completion/completions/lowerc
test -s /usr/lib/lowerc/lowerc-mpi.so
echo "The packages work."
