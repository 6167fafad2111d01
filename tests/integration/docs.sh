# shellcheck shell=bash
# The examples in the docs, run as they are written but for the port.

# blocks LANGUAGE FILE...: the fenced blocks in that language.
blocks() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/d; s/\(localhost\|127.0.0.1\):8080/127.0.0.1:$port/; p}" "${@:2}"
}

test_the_console_examples_print_what_they_show() {
    needs jq
    start
    local text
    text=$(blocks console README.md docs/api.md)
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

test_the_alert_rules_pass_promtool_and_name_real_metrics() {
    needs promtool
    start
    blocks yaml docs/operations.md >"$scratch/rules"
    contains "$(promtool check rules "$scratch/rules")" '3 rules found'
    call /metrics
    grep -o 'stonegame_[a-z_]*' "$scratch/rules" | while read -r name; do contains "$body" "# TYPE $name "; done
}

test_the_nginx_block_strips_its_prefix() {
    needs nginx
    start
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
}
