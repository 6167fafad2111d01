#!/usr/bin/env bash
# Usage: arm64.sh BUILD_FOLDER. Runs the solver's and the number code's tests for aarch64 in qemu.
set -euo pipefail
build=$(realpath -m "$1")
root=$build/check

# Check for arm64 is unpacked here, so the system needs no second architecture.
if [[ ! -d $root/usr ]]; then
    mkdir -p "$root/lists/partial"
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "APT::Sandbox::User=$(id -un)"
        -o "Dir::State::Lists=$root/lists" -o Dir::State::Status=/dev/null -o "Dir::Cache=$root")
    "${apt[@]}" update
    (cd "$root" && "${apt[@]}" download check libsubunit-dev)
    for package in "$root"/*.deb; do dpkg-deb -x "$package" "$root"; done
fi

for name in solver numbers; do
    aarch64-linux-gnu-gcc -std=c11 -D_GNU_SOURCE -O2 -Wall -Wextra -Wconversion -Werror -static \
        -Iinclude -isystem "$root/usr/include" src/game/*.c src/numbers/*.c tests/unit/main.c \
        "tests/unit/test_$name.c" -L "$root/usr/lib/aarch64-linux-gnu" -lcheck -lsubunit -lm \
        -o "$build/test_$name"
    qemu-aarch64 "$build/test_$name"
done
