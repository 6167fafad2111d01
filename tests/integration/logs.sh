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
    stop
    local log
    log=$(<"$scratch/log")
    contains "$log" '"message":"request","method":"POST","path":"/solve","status":200,"code":"",'
    contains "$log" "\"request_id\":\"first\",\"trace_id\":\"$trace\"}"
    contains "$log" '"path":"/\"\\...","status":404,"code":"not_found",'
    contains "$log" '"request_id":"second","trace_id":""}'
    contains "$log" "\"path\":\"/$(printf '\\"%.0s' {1..199})...\",\"status\":404,"
    contains "$log" '"bytes_out":0,"request_id":"third","trace_id":""'
    lacks "$log" 8675309
    equal "$(grep -cE '^\{"time":"[0-9-]{10}T[0-9:]{8}\.[0-9]{3}Z","level":"info","message":"request",.*,"duration_us":[0-9]+,"bytes_in":9,"bytes_out":80,' <<<"$log")" 1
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

serves_600() {
    equal "$(timeout 10 curl -sS --noproxy '*' "$url/healthz?[1-600]" | grep -c ok)" 600
}

test_an_unread_log_stops_neither_service_nor_shutdown() {
    start_on_a_pipe blocking --drain-timeout 1
    serves_600
    SECONDS=0
    stop
    ((SECONDS < 3))
}

test_each_log_line_is_written_or_counted() {
    for mode in blocking nonblock; do
        start_on_a_pipe $mode
        serves_600
        cat <&"$pipe" >"$scratch/log" &
        local reader=$!
        eventually logged '"request"'
        stop
        wait $reader
        local dropped
        dropped=$(sed -n 's/.*"log lines dropped","lines":\([0-9]*\)}$/\1/p' "$scratch/log")
        equal "$mode $((dropped + $(grep -c '"request",.*}$' "$scratch/log")))" "$mode 600"
    done
}

test_a_log_reader_that_is_only_slow_loses_nothing() {
    start_on_a_pipe nonblock
    (sleep 0.2 && cat <&"$pipe" >"$scratch/log") &
    local reader=$!
    serves_600
    stop
    wait $reader
    equal "$(grep -c '"request"' "$scratch/log")" 600
}

test_a_log_reader_that_cannot_keep_up_does_not_set_the_pace() {
    start_on_a_pipe blocking
    while [[ $(head -c 4096 <&"$pipe") ]]; do sleep 0.3; done &
    SECONDS=0
    serves_600
    ((SECONDS < 3))
}
