#!/usr/bin/env bash
# Usage: STONEGAME=BINARY run.sh [PATTERN]. Runs each test_ function whose name matches.
# Tests spend most of their time waiting, so JOBS of them run at once.
set -u
cd "$(dirname "$0")/../.." || exit
: "${STONEGAME:=build/stonegame}"
unset PORT "${!STONEGAME_@}"
results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT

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

# Gives the test a scratch folder of its own, and leaves its output and status in $results.
run_and_record() {
    local output
    scratch=$results/$1
    mkdir "$scratch"
    output=$(run "$1" 2>&1)
    echo $? >"$results/$1.status"
    echo "$output" >"$results/$1.output"
    rm -rf "$scratch"
}

names=$(compgen -A function test_ | grep -- "${1:-}")
for name in $names; do
    while (($(jobs -pr | wc -l) >= ${JOBS:-3})); do wait -n; done
    run_and_record "$name" &
done
wait

passed=0 failed=0 skipped=0
for name in $names; do
    output=$(<"$results/$name.output")
    case $(<"$results/$name.status") in
    0) ((++passed)) ;;
    77) ((++skipped)) && echo "SKIPPED $name: $output" ;;
    *) ((++failed)) && echo "FAILED $name: $output" ;;
    esac
done
echo "curl: $passed passed, $failed failed, $skipped skipped"
((passed > 0 && failed == 0))
