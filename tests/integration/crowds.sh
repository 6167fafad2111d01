# shellcheck shell=bash
# More connections than --max-connections.

probes_pass() {
    for path in /healthz /readyz /metrics; do
        call "$path" -m 1
        equal "$path $status" "$path 200"
    done
}

test_probes_pass_any_crowd_and_no_request_is_dropped_for_them() {
    start --max-connections 5
    crowd 100 "$(post_head ${#ROW})${ROW:0:9}"
    probes_pass
    for socket in "${sockets[@]}"; do send "${ROW:9}"; done
    for socket in "${sockets[@]}"; do receive_bob; done
}

test_probes_cannot_keep_the_spare_places() {
    start --max-connections 1 --drain-timeout 0
    crowd 1 "$(post_head 99)["
    crowd 20 'GET /healthz HTTP/1.1\r\nHost: test\r\nContent-Length: 9\r\n\r\n'
    crowd 20 'GET /healthz HTTP/1.1\r\nHost: test\r\n'
    probes_pass
    send '\r\n' # a head that arrives in pieces
    receive
    equal "$status" 200
}

test_what_only_looks_like_a_probe_loses_its_spare_place() {
    start --max-connections 1 --drain-timeout 0
    crowd 1 "$(post_head 99)["
    crowd 8 '\r\n\r\nGET /healthz HTTP/1.1\r\n'
    probes_pass
}

test_a_waiting_connection_keeps_its_small_buffer_and_then_gets_a_wide_one() {
    needs ss python3
    start --max-connections 1
    crowd 1 "$(post_head 3)[1"
    local first=$socket
    zeros 500000
    connect
    send "$(post_head $((32000 + $(wc -c <"$scratch/row"))))"
    eventually logged 'new connections wait'
    # Many tiny packets are what makes Linux want to enlarge a buffer.
    python3 -c 'import socket, time
drip = socket.socket(fileno=0)
drip.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
for _ in range(800): drip.send(b" " * 40); time.sleep(0.001)' <&"$socket"
    contains "$(ss -Htm "sport = :$port")" ',rb8192,'
    [[ $(ss -Hti "sport = :$port") =~ wscale:[0-9]+,[1-9] ]]
    socket=$first send ']'
    cat "$scratch/row" >&"$socket"
    receive
    equal "$status" 200
}

test_a_connection_can_send_little_before_it_is_accepted() {
    needs ss
    start
    freeze
    crowd 1 "$(post_head 99999)$(printf '%30000s' '')"
    sleep 0.1
    local queued
    queued=$(ss -Ht "sport = :$port" | awk '{ print $2 }')
    hang_up
    kill -CONT "$pid"
    ((queued > 0 && queued <= 8192))
}

test_a_newcomer_replaces_one_connection_and_only_after_five_idle_seconds() {
    start --threads 2 --max-connections 4
    crowd 4
    local pool=("${sockets[@]}") closed=0
    crowd 50 # these wait too, but ask for nothing
    call /solve -d "$ROW" -w '%{http_code} %{time_total}'
    [[ $status == '200 '[456].* ]] || fail "it got $status"
    metric_is http_connections_dropped_total 1
    for socket in "${pool[@]}"; do
        if read -r -t 0 -u "$socket"; then ((++closed)); fi
        hang_up
    done
    equal $closed 1
}

test_a_client_that_hangs_up_gives_up_its_place_in_the_queue() {
    start --max-connections 1 --drain-timeout 0
    crowd 1 "$(post_head 99)["
    crowd 20 "$(post_head ${#ROW})$ROW"
    eventually metric_is http_waiting_connections 20
    for socket in "${sockets[@]:1}"; do hang_up; done
    eventually metric_is http_waiting_connections 1
}

test_new_connections_avoid_the_worker_that_has_a_giant() {
    start --threads 2 --drain-timeout 0
    zeros 1000000
    stall_upload
    eventually metric_exceeds memory_budget_used_bytes 8000000
    crowd 9
    eventually workers_have 1 9
}

test_a_connection_has_time_to_send_its_request_while_another_waits() {
    start --max-connections 1
    crowd 1 "$(post_head 99)["
    local stalled=$socket
    crowd 1 'POST /solve'
    local slow=$socket
    crowd 1 "$(post_head ${#ROW})$ROW"
    eventually logged 'new connections wait'
    socket=$stalled hang_up
    sleep 0.1
    socket=$slow
    send " HTTP/1.1\r\nHost: test\r\nContent-Length: ${#ROW}\r\n\r\n$ROW"
    receive_bob
}

test_a_connection_in_use_is_told_to_close_while_another_waits() {
    start --max-connections 1
    connect
    local first=$socket
    send "$(post_head ${#ROW})${ROW:0:9}"
    connect
    local second=$socket
    send "$(post_head ${#ROW})$ROW"
    read -r -t 0.7 -u "$second" && fail "the second connection was served"
    socket=$first
    send "${ROW:9}"
    receive_bob
    equal "$(header Connection)" close
    socket=$second receive_bob
}

test_a_burst_past_the_connection_limit_loses_none() {
    start --threads 1 --max-connections 4
    crowd 4 "$(post_head 99)["
    local holders=("${sockets[@]}")
    crowd 200 "$(post_head ${#ROW})$ROW"
    eventually metric_is http_waiting_connections 200
    for socket in "${holders[@]}"; do hang_up; done
    socket=${sockets[199]} receive_bob # the last one, which shows that each place is passed on at once
    for socket in "${sockets[@]:0:199}"; do receive_bob; done
}

receive_overloaded() {
    receive
    equal "$status $(header Retry-After) $(header Content-Length)" "503 1 $((${#body} + 1))"
    contains "$body" '"code":"overloaded"'
    [[ $(header X-Request-ID) ]]
}

test_when_no_more_can_wait_the_newest_hears_503_and_probes_still_pass() {
    prlimit --nofile=40 "$STONEGAME" --port 0 --threads 1 --max-connections 1 --drain-timeout 0 \
        2>"$scratch/log" &
    pid=$!
    trap stop EXIT
    listening
    crowd 2 "$(post_head 99)["
    local asking=$socket
    crowd 40
    socket=${sockets[0]} is_closed
    crowd 40 "$(post_head 99)["
    probes_pass
    metric_exceeds http_connections_dropped_total 0
    socket=${sockets[38]} receive_overloaded
    logged '"request shed"'
    if read -r -t 0.1 -u "$asking"; then fail "the first to wait was turned away"; fi
}

test_waiting_has_a_deadline() {
    start --max-connections 1 --request-timeout 0.5
    crowd 1
    crowd 1 "$(post_head 99 'x-request-id: mine\r\n')["
    receive_overloaded
    equal "$(header X-Request-ID)" mine
}

test_a_silent_connection_waits_only_for_the_idle_timeout() {
    start --max-connections 1 --idle-timeout 0.3
    crowd 40
    is_closed
}

test_connections_that_wait_beyond_the_prepaid_ones_are_charged_to_the_budget() {
    unshare --map-root-user --mount true 2>/dev/null || skip "this user cannot make a mount namespace"
    # shellcheck disable=SC2016 # the inner shell expands it
    local limited='mount -t tmpfs none /sys/fs/cgroup && echo 33554432 >/sys/fs/cgroup/memory.max && exec "$@"'
    unshare --map-root-user --mount sh -c "$limited" - "$STONEGAME" --port 0 --threads 1 2>"$scratch/log" &
    pid=$!
    trap stop EXIT
    listening
    crowd 250
    eventually metric_exceeds memory_budget_used_bytes 1000000
    metric_is http_connections_dropped_total 0
    for socket in "${sockets[@]}"; do hang_up; done
    eventually metric_is memory_budget_used_bytes 0
}
