# shellcheck shell=bash
# What reaches standard error, and what happens when nobody reads it.

test_the_access_log() {
    start --access-log
    local trace=4bf92f3577b34da6a3ce929d0e0e4736
    call /solve -d '[8675309]' -H 'X-Request-ID: first' -H "traceparent: 00-$trace-00f067aa0ba902b7-01"
    call / --request-target $'/"\\\xff' -H 'X-Request-ID: second' \
        -H "traceparent: 00-$trace-0000000000000000-01"
    call / --request-target "/$(printf '"%.0s' {1..999})"
    call /healthz --head -H 'X-Request-ID: third' -H "traceparent: ff-$trace-00f067aa0ba902b7-01"
    call /solve/lines --data-binary $'[1]\nx\n[2]' -H 'X-Request-ID: fourth'
    stop
    local log
    log=$(<"$scratch/log")
    contains "$log" '"message":"request","method":"POST","path":"/solve","status":200,"code":"",'
    contains "$log" "\"request_id\":\"first\",\"trace_id\":\"$trace\"}"
    contains "$log" '"path":"/\"\\...","status":404,"code":"not_found",'
    contains "$log" '"request_id":"second","trace_id":""}'
    contains "$log" "\"path\":\"/$(printf '\\"%.0s' {1..199})...\",\"status\":404,"
    contains "$log" '"bytes_out":0,"games_solved":0,"games_refused":0,"request_id":"third","trace_id":""'
    contains "$log" '"games_solved":2,"games_refused":1,"request_id":"fourth"'
    lacks "$log" 8675309
    equal "$(grep -cE '^\{"time":"[0-9-]{10}T[0-9:]{8}\.[0-9]{3}Z","level":"info","message":"request",.*,"duration_us":[0-9]+,"bytes_in":9,"bytes_out":80,' <<<"$log")" 1
}

test_only_a_valid_traceparent_is_logged() {
    start --access-log
    local trace=4bf92f3577b34da6a3ce929d0e0e4736 parent=00f067aa0ba902b7
    for good in "00-$trace-$parent-01 " "01-$trace-$parent-00-more"; do
        call /healthz -H "traceparent: $good" -H 'X-Request-ID: good'
    done
    for bad in "00-$trace-$parent-01-more" "01-$trace-$parent-011" "00-$trace-$parent-0" \
        "00-${trace^^}-$parent-01" "00-${trace//?/0}-$parent-01" "00-${trace}0$parent-01"; do
        call /healthz -H "traceparent: $bad" -H 'X-Request-ID: bad'
    done
    stop
    equal "$(grep -c "\"good\",\"trace_id\":\"$trace\"" "$scratch/log")" 2
    equal "$(grep -c '"bad","trace_id":""' "$scratch/log")" 6
}

test_requests_are_not_logged_by_default() {
    start
    bob_wins -d "$ROW"
    stop
    lacks "$(<"$scratch/log")" '"request"'
}

# start_on_a_pipe blocking|nonblock FLAG...: only the first line is read; $pipe has the rest.
start_on_a_pipe() {
    local writer line
    rm -f "$scratch/pipe" && mkfifo "$scratch/pipe"
    # shellcheck disable=SC2094 # both ends of the pipe
    exec {writer}<>"$scratch/pipe" {pipe}<"$scratch/pipe"
    [[ $1 == blocking ]] || dd oflag=nonblock count=0 status=none >&"$writer"
    "$STONEGAME" --port 0 --access-log "${@:2}" 2>&"$writer" &
    pid=$!
    trap stop EXIT
    exec {writer}>&-
    read -r -t 5 -u "$pipe" line
    echo "$line" >"$scratch/log"
    listening
}

serves() {
    equal "$(timeout 20 curl -sS --noproxy '*' "$url/healthz?[1-$1]" | grep -c ok)" "$1"
}

test_an_unread_log_stops_neither_service_nor_shutdown() {
    start_on_a_pipe blocking --drain-timeout 1
    serves 600
    SECONDS=0
    stop
    ((SECONDS < 3))
}

# Unlike a pipe, a terminal can block a write although it polls as writable.
test_an_unread_terminal_stops_neither_service_nor_shutdown() {
    needs python3
    python3 - "$STONEGAME" <<'PYTHON'
import http.client, json, os, subprocess, sys
screen, terminal = os.openpty()
server = subprocess.Popen([sys.argv[1], "--port", "0", "--access-log"], stderr=terminal)
try:
    port = json.loads(os.read(screen, 999))["port"]
    client = http.client.HTTPConnection("127.0.0.1", port, timeout=2)
    for _ in range(1000):
        client.request("GET", "/healthz")
        assert b"ok" in client.getresponse().read()
    client.close()
    server.terminate()
    assert server.wait(4) == 0
finally:
    server.kill()
PYTHON
}

test_each_log_line_is_written_or_counted() {
    for mode in blocking nonblock; do
        start_on_a_pipe $mode
        serves 6000 # more than the queue holds
        cat <&"$pipe" >"$scratch/log" &
        local reader=$!
        eventually logged '"log lines dropped"'
        stop
        wait $reader
        local dropped
        dropped=$(sed -n 's/.*"log lines dropped","lines":\([0-9]*\)}$/\1/p' "$scratch/log")
        equal "$mode $((dropped + $(grep -c '"request",.*}$' "$scratch/log")))" "$mode 6000"
    done
}

test_a_log_reader_that_is_only_slow_loses_nothing() {
    start_on_a_pipe nonblock
    (sleep 0.2 && cat <&"$pipe" >"$scratch/log") &
    local reader=$!
    serves 600
    stop
    wait $reader
    equal "$(grep -c '"request"' "$scratch/log")" 600
}

test_a_signal_costs_no_log_line() {
    start_on_a_pipe blocking --threads 1
    yes '' | dd oflag=nonblock bs=4096 iflag=fullblock of="$scratch/pipe" 2>/dev/null || true
    call /healthz # its line now waits for room
    kill -TERM "$pid"
    sleep 0.05
    cat <&"$pipe" >"$scratch/log"
    exits_cleanly
    logged '"request"'
    logged '"draining"'
}

test_a_log_reader_that_cannot_keep_up_does_not_set_the_pace() {
    start_on_a_pipe blocking
    while [[ $(head -c 4096 <&"$pipe") ]]; do sleep 0.3; done &
    SECONDS=0
    serves 600
    ((SECONDS < 3))
}
