# shellcheck shell=bash
# What the test files share. Each test runs in a subshell of its own, with a fresh server.

readonly ROW='{"stoneValue":[1,2,3,7]}'
readonly BOB='{"winner":"Bob","scoreDifference":-1,"scores":{"alice":6,"bob":7}}'

fail() {
    echo "$*"
    exit 1
}

skip() {
    echo "$*"
    exit 77
}

needs() {
    for tool; do command -v "$tool" >/dev/null || skip "$tool is not installed"; done
}

equal() { [[ $1 == "$2" ]] || fail "got '${1:0:400}', wanted '$2'"; }
contains() { [[ $1 == *"$2"* ]] || fail "no '$2' in '${1:0:600}'"; }
lacks() { [[ $1 != *"$2"* ]] || fail "'$2' is in '${1:0:600}'"; }

# eventually COMMAND...: retries for five seconds.
eventually() {
    for _ in {1..250}; do
        "$@" && return
        sleep 0.02
    done
    fail "never true: $*"
}

logged() { grep -qF -- "$1" "$scratch/log"; }

# start FLAG...: sets $pid, $port and $url. The server must exit cleanly when the test ends.
start() {
    : >"$scratch/log"
    "$STONEGAME" --port 0 "$@" 2>>"$scratch/log" &
    pid=$!
    trap stop EXIT
    listening
}

listening() {
    eventually logged '"listening"'
    port=$(sed -n '1s/.*"port":\([0-9]*\).*/\1/p' "$scratch/log")
    url=http://127.0.0.1:$port
}

stop() {
    kill -TERM "$pid"
    exits_cleanly
}

# Returns once every thread has stopped, which on a busy machine is well after the signal.
freeze() {
    kill -STOP "$pid"
    eventually is_frozen
}
is_frozen() { ! grep -qvF ') T ' "/proc/$pid/task/"*/stat; }

exits_cleanly() {
    trap - EXIT
    timeout 20 tail --pid "$pid" -s 0.01 -f /dev/null || kill -KILL "$pid"
    wait "$pid" || fail "the server exited with $?: $(tail -n 40 "$scratch/log")"
}

# call PATH CURL_ARGUMENT...: sets $status, $headers and $body.
call() {
    status=$(curl -sSg --noproxy '*' -m 20 -o "$scratch/body" -D "$scratch/headers" \
        -w '%{http_code}' "$url$1" "${@:2}") || fail "curl could not call $1"
    headers=$(tr -d '\r' <"$scratch/headers")
    body=$(<"$scratch/body")
}

header() { sed -n "s/^$1: //p" <<<"$headers"; }

bob_wins() {
    call /solve "$@"
    equal "$status $body" "200 $BOB"
}

# refused STATUS CODE PATH CURL_ARGUMENT...
refused() {
    call "${@:3}"
    equal "$status $(header Content-Type)" "$1 application/problem+json"
    contains "$body" "{\"status\":$1,"
    contains "$body" "\"code\":\"$2\",\"detail\":\""
    [[ $(header X-Request-ID) ]] || fail "no request id"
}

metric() { curl -sS --noproxy '*' "$url/metrics" | awk -v name="stonegame_$1" '$1 == name { print $2 }'; }
metric_is() { [[ $(metric "$1") == "$2" ]]; }
metric_exceeds() { (($(metric "$1") > $2)); }

# zeros COUNT [MEMBERS]: writes $scratch/row, a game of COUNT zeros and then a 7.
zeros() {
    { echo "{${2:-}\"stoneValue\":[" && yes 0, | head -n "$1" | tr -d '\n' && echo '7]}'; } >"$scratch/row"
}

# For what curl cannot send. connect sets $socket, and send takes backslash escapes.
connect() { exec {socket}<>"/dev/tcp/127.0.0.1/$port"; }
# It goes by way of a file because bash would write line by line, to a socket that may have closed.
send() { printf '%b' "$@" >"$scratch/sent" && cat "$scratch/sent" >&"$socket"; }
hang_up() { exec {socket}>&-; }
post_head() { printf '%s' "POST /solve HTTP/1.1\r\nHost: test\r\nContent-Length: $1\r\n${2:-}\r\n"; }

# Reads one answer into $status, $headers and $body.
receive() {
    local line
    read -r -t 5 -u "$socket" _ status _ || fail "no answer"
    headers=
    while read -r -t 5 -u "$socket" line && [[ $line != $'\r' ]]; do
        headers+=${line%$'\r'}$'\n'
    done
    if [[ $(header Content-Type) == *json ]]; then read -r -t 5 -u "$socket" body; fi
}

receive_bob() {
    receive
    equal "$status $body" "200 $BOB"
}

is_closed() {
    timeout 5 cat <&"$socket" >/dev/null 2>&1 || (($? != 124)) || fail "the connection stayed open"
}

# crowd COUNT [TEXT]: opens connections that each send TEXT, and lists them in $sockets.
crowd() {
    sockets=()
    while ((${#sockets[@]} < $1)); do
        connect
        printf '%b' "${2:-}" >&"$socket"
        sockets+=("$socket")
    done
}

# workers_have COUNT...: the connections of each worker that has any, in rising order.
workers_have() {
    [[ $(grep -sc '^tfd:' "/proc/$pid/fdinfo/"* | cut -d: -f2 | grep -vx 0 | sort -n | xargs) == "$*" ]]
}

# Starts a request for the game in $scratch/row, and leaves its answer unread.
upload() {
    connect
    send "$(post_head "$(wc -c <"$scratch/row")" "${1:-}")"
    cat "$scratch/row" >&"$socket"
}
