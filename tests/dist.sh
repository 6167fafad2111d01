#!/usr/bin/env bash
# Installs from the tarball, deletes the source, and has the binary serve its built-in files.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)

make -s dist BUILD="$scratch"
tar -xzf "$scratch"/stonegame-*.tar.gz -C "$scratch"
make -s -j"$(nproc)" -C "$scratch"/stonegame-*/ install DESTDIR="$scratch/root" PREFIX=/opt
rm -rf "$scratch"/stonegame-*
STONEGAME=$scratch/root/opt/bin/stonegame tests/integration/run.sh 'test_solve\|test_get_and_head'
rm -rf "$scratch"
