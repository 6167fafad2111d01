#!/usr/bin/env bash
# Installs from the tarball on old headers, deletes the source, and has the binary serve its built-in files.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)

if git rev-parse --git-dir >/dev/null 2>&1; then
    git -c core.autocrlf=true checkout-index --all --prefix="$scratch/windows/"
    if grep -rIl --exclude-dir seeds $'\r$' "$scratch/windows"; then
        echo "FAILED: with core.autocrlf, these files get line ends that break the build" && exit 1
    fi
else
    echo "SKIPPED the checkout with core.autocrlf: this is no git repository"
fi

# Headers from before Linux 5.14 lack SO_BUF_LOCK.
mkdir -p "$scratch/old-headers/asm"
printf '#include_next <asm/socket.h>\n#undef SO_BUF_LOCK\n' >"$scratch/old-headers/asm/socket.h"
export CPPFLAGS="${CPPFLAGS:-} -isystem $scratch/old-headers"

make -s dist BUILD="$scratch"
tar -xzf "$scratch"/stonegame-*.tar.gz -C "$scratch"
make -s -j"$(nproc)" -C "$scratch"/stonegame-*/ install DESTDIR="$scratch/root" PREFIX=/opt
rm -rf "$scratch"/stonegame-*
STONEGAME=$scratch/root/opt/bin/stonegame tests/integration/run.sh 'test_solve\|test_get_and_head'
rm -rf "$scratch"
