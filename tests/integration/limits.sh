# shellcheck shell=bash
# Sizes, the memory budget, deadlines and descriptors.

test_the_body_limit_is_exact() {
    start --max-body ${#ROW}
    for framing in 'X-Framing: length' 'Transfer-Encoding: chunked'; do
        bob_wins -H "$framing" -d "$ROW"
        refused 413 too_large /solve -H "$framing" -d "$ROW "
        contains "$body" "${#ROW} bytes"
    done
}

test_a_fault_within_the_limit_wins_even_in_the_same_packet_as_the_excess() {
    start --max-body 20
    refused 400 invalid_stone /solve -H 'Transfer-Encoding: chunked' -d '[2.5,1,1,1,1,1,1,1,1,1,1,1,1]'
}

test_a_head_that_keeps_coming_is_not_silent() {
    start --idle-timeout 0.6
    crowd 1 'GET /healthz HTTP/1.0\r\n'
    for _ in {1..12}; do sleep 0.1 && send 'X: 1\r\n'; done
    send '\r\n'
    receive
    equal "$status" 200
}

test_a_client_that_is_still_sending_hears_413() {
    start --max-body 1M
    zeros 4000000
    upload
    receive
    equal "$status" 413
    send "$(post_head ${#ROW})$ROW"
    receive_bob
}

test_a_body_is_refused_unsent_where_that_is_possible() {
    start --max-body 1M
    for request in "$(post_head 2000000 'Expect: 100-continue\r\n')" "$(post_head 99999999999)"; do
        connect
        send "$request"
        receive
        equal "$status" 413
    done
}

test_a_refused_body_is_not_read_for_ever() {
    start --max-body 1M
    connect
    send 'POST /solve HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n\r\n7fffffff\r\n'
    if head -c 300M /dev/zero 2>/dev/null 1>&"$socket"; then fail "it read 300 MiB"; fi
    metric_is http_requests_aborted_total 1
}

test_what_can_never_fit_the_budget() {
    start --max-memory 8M
    zeros 2000000
    refused 413 too_large /solve --data-binary "@$scratch/row"
    contains "$body" 8388608
    contains "$body" --max-memory
    eventually metric_is memory_budget_used_bytes 0
}

test_answers_and_problems_of_lines_count_against_the_budget() {
    start --max-memory 1M
    for line in '[1]' x; do
        { echo '[1]' && yes "$line" | head -n 20000; } >"$scratch/lines"
        refused 413 too_large /solve/lines --data-binary "@$scratch/lines"
    done
    [[ $body =~ 'Refused lines count too, and there were '[1-9][0-9]{3}';' ]]
    metric_is games_solved_total 0
}

test_a_game_whose_answer_does_not_fit_is_not_counted_as_solved() {
    start --max-memory 2M
    zeros 255000 '"includeDp":true,'
    refused 413 too_large /solve --data-binary "@$scratch/row"
    metric_is games_solved_total 0
}

test_a_streamed_answer_costs_its_table_and_one_block() {
    start --max-memory 4162K # a giant leaves 2 MiB of it free
    zeros 255000 '"includeDp":true,'
    call /solve --data-binary "@$scratch/row"
    equal "$status" 200
    eventually metric_is memory_budget_used_bytes 0
}

# Sends all but the end of $scratch/row.
stall_upload() {
    connect
    send "$(post_head 9999999)"
    head -c -4 "$scratch/row" >&"$socket"
}

test_a_held_budget_sheds_only_large_requests_until_its_client_vanishes() {
    start --max-memory 16M
    zeros 1200000
    stall_upload
    eventually metric_exceeds memory_budget_used_bytes 9000000
    refused 503 overloaded /solve --data-binary "@$scratch/row"
    equal "$(header Retry-After)" 1
    logged '"request shed"'
    bob_wins -d "$ROW"

    # Data and hang-up arrive as one event, which libmicrohttpd alone would miss.
    freeze
    send 0,
    hang_up
    kill -CONT "$pid"
    eventually metric_is memory_budget_used_bytes 0
    call /solve --data-binary "@$scratch/row"
    equal "$status" 200
}

test_a_request_is_served_whenever_the_budget_has_room_for_it() {
    start --max-memory 64M
    zeros 4200000
    stall_upload
    eventually metric_exceeds memory_budget_used_bytes 33600000
    for stones in 50000 130000 2000000; do
        zeros $stones '"includeDp":true,"includeMoves":true,"includeOpenings":true,'
        call /solve --data-binary "@$scratch/row"
        equal "$stones $status" "$stones 200"
    done
    hang_up
}

test_stalled_uploads_are_charged_what_they_hold() {
    start
    crowd 16 "$(post_head 99999)[$(printf '0,%.0s' {1..4200})"
    eventually metric_is http_requests_in_flight 17
    eventually metric_is memory_budget_used_bytes $((16 * (65536 + 8192 + 512 + 2 * 99999))) # with a wide buffer
    for socket in "${sockets[@]}"; do hang_up; done
}

test_giants_leave_room_for_an_ordinary_row() {
    start --max-memory 32M --drain-timeout 0
    for stones in 2000000 1000000 500000 500000 300000 300000 300000; do
        zeros $stones
        stall_upload
    done
    eventually logged '"request shed"'
    zeros 50000 '"includeDp":true,"includeMoves":true,'
    call /solve --data-binary "@$scratch/row"
    equal "$status" 200
}

test_a_declared_length_reserves_nothing() {
    start
    connect
    send "$(post_head 60000000)[1,"
    eventually metric_is http_requests_in_flight 2
    metric_is memory_budget_used_bytes 0
}

resident_mib() { awk '/VmRSS/ { print int($2 / 1024) }' "/proc/$pid/status"; }
is_small() { (($(resident_mib) < 20)); }

test_freed_memory_is_kept_for_a_while_and_then_given_back() {
    [[ -z ${SANITIZE:-} ]] || skip "a sanitizer keeps memory of its own"
    start
    zeros 4000000
    call /solve --data-binary "@$scratch/row"
    (($(resident_mib) > 30))
    sleep 7
    eventually is_small
}

test_a_failed_allocation_is_503() {
    [[ -z ${SANITIZE:-} ]] || skip "a sanitizer cannot run in limited address space"
    start --threads 1
    bob_wins -d "$ROW"
    zeros 4000000
    prlimit --pid "$pid" --as=$(($(awk '/VmSize/ { print $2 }' "/proc/$pid/status") * 1024 + 8000000))
    refused 503 overloaded /solve --data-binary "@$scratch/row"
    bob_wins -d "$ROW"
}

test_dripping_clients_are_dropped() {
    start --idle-timeout 0.5 --request-timeout 0.3
    for opening in 'POST /' 'POST /solve HTTP/1.1\r\nX-Slow: ' "$(post_head 999)["; do
        connect
        (
            send "$opening"
            for _ in {1..60}; do sleep 0.05 && send 1 || exit; done
        ) 2>/dev/null && fail "'$opening' could drip for three seconds"
    done
    eventually metric_is http_open_connections 1
    eventually logged 'ran past --request-timeout'
}

test_a_steady_transfer_outlasts_the_timeout_in_both_directions() {
    needs python3
    start --request-timeout 0.8
    python3 - "$port" <<'PYTHON'
import socket, sys, time
body = b'{"includeDp":true,"stoneValue":[' + b"0," * 120000 + b"7]}"
client = socket.socket()
client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
client.connect(("127.0.0.1", int(sys.argv[1])))
client.sendall(b"POST /solve HTTP/1.0\r\nContent-Length: %d\r\n\r\n" % len(body))
for at in range(0, len(body), 8000):
    client.sendall(body[at:at + 8000])
    time.sleep(0.05)
answer = b""
with client.makefile("rb") as stream:
    while piece := stream.read(8000):
        answer += piece
        time.sleep(0.05)
assert answer.endswith(b"7,7,0]}\n"), answer[-40:]
PYTHON
}

test_speed_earns_no_credit_against_a_stall() {
    start --request-timeout 0.5
    zeros 1000000
    stall_upload
    is_closed
    eventually metric_is memory_budget_used_bytes 0
}

test_a_hang_up_that_comes_with_half_a_request_line_frees_the_connection() {
    start
    connect
    send "$(post_head ${#ROW})$ROW"
    receive_bob
    sleep 0.6 # until it counts as idle
    freeze
    send 'POST /so'
    hang_up
    kill -CONT "$pid"
    eventually metric_is http_open_connections 1
}

test_an_idle_client_is_dropped() {
    start --idle-timeout 0.3
    connect
    send "$(post_head ${#ROW})$ROW"
    receive_bob
    is_closed
}

test_a_silent_upload_is_dropped_before_its_deadline() {
    start --idle-timeout 0.3
    crowd 1 "$(post_head 99)["
    is_closed
}

test_a_client_that_stops_reading_is_dropped() {
    start --request-timeout 2
    zeros 2000000 '"includeDp":true,'
    upload
    eventually metric_is games_solved_total 1
    eventually metric_is http_requests_aborted_total 1
    eventually metric_is memory_budget_used_bytes 0
}

# What Linux has yet to send from the server's sockets, in hex, with those at 0 left out.
unsent() {
    awk -v port="$(printf ':%04X$' "$port")" '$2 ~ port && $5 !~ /^0+:/ { print $5 }' /proc/net/tcp
}
nothing_is_unsent() { [[ -z $(unsent) ]]; }

test_a_closed_socket_is_counted_until_its_deadline_frees_it() {
    start --request-timeout 1
    zeros 70000 '"includeDp":true,'
    upload 'Connection: close\r\n'
    eventually metric_is 'http_requests_total{route="/solve",status="200"}' 1
    [[ $(unsent) ]]
    metric_is http_open_connections 2
    eventually nothing_is_unsent
    eventually metric_is http_open_connections 1
}

test_an_unread_answer_is_freed_at_its_deadline_on_a_connection_that_stays_open() {
    start --request-timeout 0.5
    zeros 70000 '"includeDp":true,'
    upload
    eventually metric_is 'http_requests_total{route="/solve",status="200"}' 1
    eventually nothing_is_unsent
}

test_a_slow_reader_within_its_deadline_outlasts_the_idle_timeout() {
    start --idle-timeout 0.2
    zeros 70000 '"includeDp":true,'
    upload
    sleep 0.8
    equal "$(tail -c 8 <&"$socket")" '7,7,0]}'
}

cpu_ticks() { awk '{ print $14 + $15 }' "/proc/$pid/stat"; }

test_running_out_of_descriptors_neither_spins_nor_floods() {
    start --threads 2
    prlimit --pid "$pid" --nofile=32:
    local before
    crowd 40
    eventually logged 'Too many open files'
    before=$(cpu_ticks)
    sleep 1
    (($(cpu_ticks) - before < 30)) || fail "it spins"
    equal "$(wc -l <"$scratch/log")" 2
    for socket in "${sockets[@]}"; do hang_up; done
    bob_wins -d "$ROW"
}
