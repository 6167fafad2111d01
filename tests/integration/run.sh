#!/usr/bin/env bash
# Usage: STONEGAME=BINARY run.sh [PATTERN]. Runs each test_ function whose name matches.
set -u
cd "$(dirname "$0")/../.." || exit
: "${STONEGAME:=build/stonegame}"
unset PORT "${!STONEGAME_@}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

source tests/integration/harness.sh
source tests/integration/api.sh
source tests/integration/buffers.sh
source tests/integration/clients.sh
source tests/integration/crowds.sh
source tests/integration/docs.sh
source tests/integration/heads.sh
source tests/integration/limits.sh
source tests/integration/logs.sh
source tests/integration/operations.sh
source tests/integration/shutdown.sh

# Any command that fails ends its test, wherever it stands.
run() {
    set -eE
    trap 'echo "${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND"' ERR
    "$1"
}

passed=0 failed=0 skipped=0
for name in $(compgen -A function test_ | grep -- "${1:-}"); do
    output=$(run "$name" 2>&1)
    case $? in
    0) ((++passed)) ;;
    77) ((++skipped)) && echo "SKIPPED $name: $output" ;;
    *) ((++failed)) && echo "FAILED $name: $output" ;;
    esac
done
echo "curl: $passed passed, $failed failed, $skipped skipped"
((passed > 0 && failed == 0))
