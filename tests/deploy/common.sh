# shellcheck shell=bash
set -euo pipefail
scratch=$(mktemp -d)
export scratch

# check CLAIM COMMAND...
check() {
    "${@:2}" || { echo "FAILED: $1" && exit 1; }
    echo "ok: $1"
}

# within_a_minute COMMAND...
within_a_minute() {
    for _ in {1..240}; do
        "$@" >/dev/null 2>&1 && return
        sleep 0.25
    done
    "$@"
}

get() { curl -fsS --noproxy '*' -m 5 "$@"; }

skip_without() {
    for tool; do
        command -v "$tool" >/dev/null || { echo "SKIPPED $0: $tool is not installed" && exit 0; }
    done
}
