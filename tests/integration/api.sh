# shellcheck shell=bash
# Routes, answers and problems.

test_solve() {
    start
    bob_wins -d "$ROW"
    equal "$(header Content-Type)" application/json
    equal "$(header Content-Length)" $((${#BOB} + 1))
    call '/solve?ignored=1' -d '{"stoneValue":[1,2,3,7],"includeDp":true,"includeMoves":true}'
    equal "$body" "${BOB%\}}"',"dp":[-1,12,10,7,0],"moves":[3,1]}'
}

test_batch() {
    start
    call /solve/batch -d "{\"games\":[$ROW,[1,2,3,7]]}"
    equal "$body" "{\"results\":[$BOB,$BOB]}"
    call /solve/batch -d "[$ROW,[1,2,3,7]]"
    equal "$body" "{\"results\":[$BOB,$BOB]}"
}

test_lines() {
    start
    call /solve/lines --data-binary "$ROW"$'\n[x]\n\n[1,2,3,7]\n'
    equal "$status $(header Content-Type) $(header X-Refused-Games)" '200 application/x-ndjson 1'
    equal "$(sed 2d <<<"$body")" "$BOB"$'\n'"$BOB"
    contains "$body" '"offset":1,"line":2}'
    metric_is games_solved_total 2
    metric_is games_refused_total 1
    call /solve/lines -X POST
    equal "$status $(header Content-Length) $(header X-Refused-Games)" '200 0 0'
}

test_a_million_lines_and_no_more() {
    start
    yes '[]' | head -n 1000000 >"$scratch/lines"
    echo >>"$scratch/lines"
    equal "$(curl -sS --noproxy '*' "$url/solve/lines" --data-binary "@$scratch/lines" | wc -l)" 1000000
    echo x >>"$scratch/lines"
    refused 413 too_large /solve/lines --data-binary "@$scratch/lines"
}

test_a_file_in_another_format_is_refused_once() {
    start --max-memory 8M
    yes 1,2,3 | head -n 500000 >"$scratch/lines"
    refused 400 malformed_json /solve/lines --data-binary "@$scratch/lines"
    contains "$body" 'looks like CSV'
    contains "$body" '"offset":1,"line":1}'
    metric_is games_refused_total 0
}

test_a_form_upload_is_told_how_to_send_the_file() {
    start
    echo "$ROW" >"$scratch/row"
    for path in /solve /solve/batch /solve/lines; do
        refused 415 unsupported_encoding $path -F "file=@$scratch/row"
        contains "$body" --data-binary
        equal "$(header Accept-Encoding)" ''
    done
    bob_wins -d "$ROW" -H 'Content-Type: multipart/form-data' # no boundary, so it is no form
}

test_a_preflight_passes_but_allows_no_origin_by_default() {
    start
    for path in /solve /solve/batch /solve/lines; do
        call $path -X OPTIONS -H 'Origin: https://app.example'
        equal "$status $(header Allow)" '204 POST, OPTIONS'
        lacks "$headers" Access-Control
    done
}

test_every_reply_names_the_cors_origin() {
    start --cors-origin https://app.example
    call /solve -X OPTIONS
    equal "$(header Access-Control-Allow-Methods)" 'POST, OPTIONS'
    contains "$(header Access-Control-Allow-Headers)" X-Request-ID
    for path in /solve /solve/batch /nowhere; do
        call $path -d "$ROW"
        equal "$(header Access-Control-Allow-Origin)" https://app.example
    done
    stop

    start --cors-origin https://app.example --max-connections 1 --request-timeout 0.5
    crowd 1
    call /solve -d "$ROW" # turned away by the waiting room
    equal "$status $(header Access-Control-Allow-Origin)" '503 https://app.example'
    contains "$(header Access-Control-Expose-Headers)" Retry-After
}

test_a_streamed_table_has_its_exact_length() {
    start
    zeros 1000000 '"includeDp":true,'
    for version in --http1.1 --http1.0; do
        call /solve "$version" --data-binary "@$scratch/row"
        equal "$(header Content-Length)" "$(wc -c <"$scratch/body")"
        equal "${body: -21}" '-7,7,7,7,-7,7,7,7,0]}'
    done
}

test_bad_bodies() {
    start
    refused 400 malformed_json /solve -X POST
    refused 400 malformed_json /solve -d '[1,2,]'
    contains "$body" '"offset":5}'
    refused 400 invalid_request /solve -d '{"stoneValue":[1],"maxTake":4}'
    refused 400 invalid_stone /solve -d '{"stoneValue":[1,2.5]}'
    contains "$body" '"pointer":"/stoneValue/1"}'
    refused 400 out_of_range /solve -d '[9223372036854775807,1]'
}

test_bad_routes_and_methods() {
    start
    refused 404 not_found /games//solve/
    contains "$body" '\"/games//solve/\"'
    refused 404 not_found / --request-target $'/caf\xe9'
    contains "$body" '\"/caf...\"'
    refused 404 not_found / --request-target static
    refused 404 not_found /solve%00x -d "$ROW"
    refused 405 method_not_allowed /solve
    equal "$(header Allow)" "POST, OPTIONS"
    refused 405 method_not_allowed /healthz -d "$ROW"
    equal "$(header Allow)" "GET, HEAD, OPTIONS"
    refused 405 method_not_allowed /metrics -X OPTIONS
    for part in GE EAD; do refused 405 method_not_allowed /healthz -X $part; done
}

test_content_encoding() {
    start
    refused 415 unsupported_encoding /solve -H 'Content-Encoding: gzip' -d "$ROW"
    contains "$body" '\"gzip\" is not supported; drop the header'
    equal "$(header Accept-Encoding)" identity
    bob_wins -H 'Content-Encoding: identity' -d "$ROW"
    bob_wins -H 'Content-Encoding: Identity ' -d "$ROW"
}

test_get_and_head() {
    start
    for path in /healthz /readyz /metrics /openapi.yaml /; do
        call "$path"
        equal "$path $status" "$path 200"
        call "$path" --head
        equal "$path $status" "$path 200"
        (($(header Content-Length) > 0)) || fail "HEAD $path has no length"
    done
    contains "$(header Content-Security-Policy)" "default-src 'none'"
    call /openapi.yaml
    cmp "$scratch/body" openapi.yaml
}

test_probes_take_options() {
    start
    for path in /healthz /readyz; do
        call "$path" -X OPTIONS
        equal "$status $body" '200 {"status":"ok"}'
    done
}

test_request_ids() {
    start
    local longest made=
    longest=$(printf 'a=@+/!~9%.0s' {1..16})
    bob_wins -d "$ROW" -H "X-Request-ID: $longest "
    equal "$(header X-Request-ID)" "$longest"
    for unsafe in "x$longest" 'a b' 'a"b' 'a\b' é; do
        bob_wins -d "$ROW" -H "X-Request-ID: $unsafe"
        [[ $(header X-Request-ID) =~ ^[0-9a-f]{32}$ ]] || fail "kept $unsafe"
        lacks "$made" "$(header X-Request-ID)"
        made+=" $(header X-Request-ID)"
    done
}
