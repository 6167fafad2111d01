# shellcheck shell=bash disable=SC2016 # backquotes here are Markdown's
# The examples in the docs, run as they are written but for the port.

# blocks LANGUAGE FILE...: the fenced blocks in that language.
blocks() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/d; s/\(localhost\|127.0.0.1\):8080/127.0.0.1:$port/; p}" "${@:2}"
}

test_the_console_examples_print_what_they_show() {
    needs jq
    start
    local text
    text=$(blocks console README.md docs/api.md docs/files.md)
    contains "$text" /solve/lines
    cd "$scratch" || return
    equal "$(sed -n 's/^\$ //p' <<<"$text" | no_proxy='*' bash 2>/dev/null)" "$(grep -v '^\$ ' <<<"$text")"
}

test_the_programs_print_what_their_comments_show() {
    needs python3 node
    start
    equal "$(blocks python docs/api.md | no_proxy='*' python3)" "$(blocks python docs/api.md | sed -n 's/^print.*  # //p')"
    equal "$(blocks js docs/api.md | node --input-type=module)" "$(blocks js docs/api.md | sed -n 's|^console.*; // ||p')"
}

test_each_recipe_for_files_fails_when_its_request_does() {
    needs jq
    start --max-body 1
    local commands command requests=0
    mapfile -t commands < <(blocks console docs/files.md | sed -n 's/^\$ //p')
    cd "$scratch" || return
    for command in "${commands[@]}"; do
        if [[ $command != *curl* ]]; then
            bash -c "$command" >/dev/null
        elif no_proxy='*' bash -c "$command" >printed 2>/dev/null || [[ -s printed ]]; then
            fail "this hides a 413: $command"
        else
            ((++requests))
        fi
    done
    ((requests >= 4))
}

test_the_alerts_fire_and_name_real_metrics() {
    needs promtool
    start
    promtool check config deploy/prometheus.yaml
    promtool test rules tests/deploy/alerts.test.yaml
    call /metrics
    grep -o 'stonegame_[a-z_]*' deploy/alerts.yaml | while read -r name; do contains "$body" "# TYPE $name "; done
    sed -n 's/.*alert: //p' deploy/alerts.yaml | each_is_in docs/operations.md '`%s`'
}

# each_is_in FILE FORMAT: every word on standard input stands in the file, in that printf format.
each_is_in() {
    local word count=0
    while read -r word; do
        grep -qF -- "${2/\%s/$word}" "$1" || fail "$1 does not have $word"
        ((++count))
    done
    ((count > 0)) || fail "there is nothing to look for in $1"
}

test_each_member_of_a_game_is_in_the_spec_the_docs_and_the_oracle() {
    start
    call /solve -d '{"unknown":1}'
    local members
    members=$(sed 's/.*a game has \([^;]*\);.*/\1/; s/and may have //; s/, /\n/g' <<<"$body")
    sed -n '/^    GameWithOptions:/,/^    Game:/p' openapi.yaml >"$scratch/game-in-openapi.yaml"
    each_is_in "$scratch/game-in-openapi.yaml" '        %s:' <<<"$members"
    each_is_in docs/api.md '| `%s`' <<<"$members"
    sed -n '/game_members\[MEMBER_COUNT\]/,/;/p' tests/fuzz/oracle.c >"$scratch/game_members-in-oracle.c"
    each_is_in "$scratch/game_members-in-oracle.c" '"%s"' <<<"$members"
    sed 1d <<<"$members" | while read -r member; do
        bob_wins -d "{\"stoneValue\":[1,2,3,7],\"$member\":null}"
    done
}

test_each_route_setting_metric_and_problem_is_documented() {
    start
    local codes
    codes=$(sed -n 's/^ *PROBLEM(.*"\(.*\)").*/\1/p' include/api/problem.h)
    each_is_in docs/api.md '| `%s` |' <<<"$codes"
    each_is_in openapi.yaml '  - %s' <<<"$codes"
    call /metrics
    sed -n 's/.*_count{route="\(\/[^"]*\)".*/\1/p' <<<"$body" | each_is_in openapi.yaml '  %s:'
    sed -n 's/^# TYPE stonegame_\([a-z_]*\) .*/\1/p' <<<"$body" | each_is_in docs/operations.md '`%s'
    "$STONEGAME" --help | sed -n 's/^  \(--[a-z-]*\) .*\$\([A-Z_]*\)$/\1\n\2/p' |
        each_is_in docs/operations.md '| `%s` |'
}

test_the_nginx_block_strips_its_prefix_and_loses_nothing_in_a_burst() {
    needs nginx
    start --max-connections 40
    local folder=$scratch/nginx
    mkdir -p "$folder"
    {
        echo "daemon off; master_process off; pid $folder/pid; events {} http { access_log off;"
        for kind in client_body proxy fastcgi uwsgi scgi; do echo "${kind}_temp_path $folder;"; done
        blocks nginx docs/operations.md | sed "s|127.0.0.1:8000|unix:$folder/socket|"
        echo '}'
    } >"$folder/conf"
    nginx -e stderr -c "$folder/conf" &
    proxy=$!
    trap 'kill $proxy; stop' EXIT
    eventually test -S "$folder/socket"

    url=http://proxy/games
    local via=(--unix-socket "$folder/socket")
    bob_wins "${via[@]}" -d "$ROW"
    zeros 1000000
    call /solve "${via[@]}" --data-binary "@$scratch/row"
    equal "$status" 200
    call /app.js "${via[@]}"
    cmp "$scratch/body" src/web/app.js
    call /metrics "${via[@]}"
    equal "$status" 404

    freeze # so that nginx has all of them open at once
    (sleep 0.5 && kill -CONT "$pid") &
    equal "$(curl -sS --noproxy '*' -Z --parallel-immediate --parallel-max 200 --no-progress-meter "${via[@]}" \
        -d "$ROW" "$url/solve?[1-200]" | grep -c Bob)" 200
}
