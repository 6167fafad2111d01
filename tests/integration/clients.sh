# shellcheck shell=bash
# The ways in which clients and proxies speak HTTP.

test_what_clients_add() {
    start
    bob_wins -d "$ROW" -H 'Content-Type: application/json; charset=utf-8'
    bob_wins -d "$ROW" -H 'Content-Type:'
    bob_wins -d "$ROW" -H 'Transfer-Encoding: chunked'
    bob_wins -d "$ROW" --http1.0
    bob_wins -d "$ROW" --http2 # offers Upgrade: h2c
    bob_wins -d "$ROW" --request-target "$url/solve"
    bob_wins -d "$ROW" -H 'Expect: 100-continue'
    contains "$headers" '100 Continue'
}

test_keep_alive_survives_refusals() {
    start
    local each=(-sS --noproxy '*' -o /dev/null -w '%{http_code}:%{num_connects} ')
    equal "$(curl "${each[@]}" "$url/solve" -d '[x]' --next "${each[@]}" "$url/nowhere" -d "$ROW" \
        --next "${each[@]}" "$url/healthz" --head --next "${each[@]}" "$url/solve" -d "$ROW")" \
        '400:1 404:0 200:0 200:0 '
}

test_pipelining() {
    start
    connect
    send "$(post_head ${#ROW})$ROW$(post_head 3)[x]$(post_head ${#ROW})$ROW"
    receive_bob
    receive
    equal "$status" 400
    receive_bob
}

test_a_body_in_single_bytes() {
    start
    connect
    send "$(post_head ${#ROW})"
    for ((i = 0; i < ${#ROW}; i++)); do
        sleep 0.005
        send "${ROW:i:1}"
    done
    receive_bob
}

test_ambiguous_framing_is_refused_and_closed() {
    start
    for extra in 'Content-Length: 3' 'Transfer-Encoding: chunked' 'Host: other' 'X-Name : 1' 'X(Name): 1'; do
        connect
        send "$(post_head 13 "$extra\r\n")3\r\n[1]\r\n0\r\n\r\n"
        receive
        equal "$extra $status" "$extra 400"
        is_closed
    done
}

test_128_requests_in_the_same_instant() {
    start --threads 1
    crowd 128
    eventually metric_is http_open_connections 129
    sleep 0.1
    freeze
    local request
    request=$(post_head ${#ROW})$ROW
    for socket in "${sockets[@]}"; do send "$request"; done
    kill -CONT "$pid"
    for socket in "${sockets[@]}"; do receive_bob; done
}

test_bursts_of_connections_are_spread_over_the_workers() {
    start --threads 4
    for burst in {1..20}; do
        freeze
        for _ in {1..32}; do connect; done
        kill -CONT "$pid"
        eventually workers_have $((8 * burst)) $((8 * burst)) $((8 * burst)) $((8 * burst))
    done
}

test_ipv6() {
    grep -qs ' lo$' /proc/net/if_inet6 || skip "this machine has no IPv6 loopback"
    start --host ::1
    url="http://[::1]:$port"
    bob_wins -d "$ROW"
    "$STONEGAME" --healthcheck --host ::1 --port "$port"
}
