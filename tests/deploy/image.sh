# shellcheck shell=bash
# The image's contents, and its life as PID 1 in a locked-down 128 MiB container.
source tests/deploy/common.sh
: "${engine:?}" "${image:?}"

container=$("$engine" run -d --read-only --cap-drop ALL --security-opt no-new-privileges \
    --memory 128m --memory-swap 128m --cpus 1 -p 127.0.0.1::8080 "$image")
trap '"$engine" rm -f "$container" >/dev/null; rm -rf "$scratch"' EXIT
url=http://$("$engine" port "$container" 8080)

property() { "$engine" inspect --format "{{$2}}" "$1"; }
matches() { [[ $1 =~ $2 ]]; }
has_no() { ! grep -E "$1" "$scratch/files"; }
status_is() { [[ $(curl -s --noproxy '*' -o /dev/null -w '%{http_code}' "$url$1") == "$2" ]]; }

size=$(property "$image" .Size)
mkdir "$scratch/root"
"$engine" export "$container" | tar -xv -C "$scratch/root" >"$scratch/files"
version=$("$engine" exec "$container" /usr/bin/stonegame --version)
check "the image's $size bytes are at most 6 MB" test "$size" -le 6000000
check "it has no shell" has_no '(^|/)(ba|da)?sh$|busybox'
check "its user is numeric and not root" matches "$(property "$image" .Config.User)" '^[1-9][0-9]*:'
check "its OCI labels give the version" matches "$(property "$image" 'json .Config.Labels')" \
    "org.opencontainers.image.version\":\"${version#* }\""
check "it has a HEALTHCHECK" matches "$(property "$container" 'json .Config.Healthcheck')" '"--healthcheck"'
check "scanners can tell its system" grep -q '^13' "$scratch/root/etc/debian_version"
check "it has no GnuTLS" has_no gnutls
library_version=$(sed -n 's/^version=//p' deploy/build-libmicrohttpd.sh)
check "scanners can tell that it has libmicrohttpd $library_version" \
    grep -qx "Version: $library_version" "$scratch"/root/var/lib/dpkg/status.d/libmicrohttpd*
for library in libmicrohttpd libcjson libunistring libc6; do
    check "it has the notice of $library" grep -q "share/doc/$library.*/copyright" "$scratch/files"
done

check "it serves read-only with no capabilities" within_a_minute get "$url/healthz"
check "it answers the README's request" matches \
    "$(get "$url/solve" -d '{"stoneValue":[1,2,3,7],"includeDp":true}')" '"Bob".*"dp":\[-1,12,10,7,0\]'
check "its healthcheck passes" "$engine" exec "$container" /usr/bin/stonegame --healthcheck
check "it sizes itself to the container" matches "$("$engine" logs "$container" 2>&1)" \
    '"threads":1,.*"max_memory":67108864,'
check "overload gives right answers or refusals" node tests/deploy/load.mjs overload "$url" 10
check "it was not killed" matches "$(property "$container" .State.Running)" true

"$engine" kill --signal TERM "$container" >/dev/null
check "SIGTERM fails readiness" within_a_minute status_is /readyz 503
check "it serves on meanwhile" status_is /healthz 200
check "it exits 0" test "$("$engine" wait "$container")" = 0

# The suite needs the server as its own child, so the image's loader runs it here.
printf '#!/bin/sh\nexec %s --library-path %s %s "$@"\n' "$(find "$scratch/root" -name 'ld-linux*' -type f | head -n 1)" \
    "$(dirname "$(find "$scratch/root" -name 'libmicrohttpd.so*')")" "$scratch/root/usr/bin/stonegame" >"$scratch/shipped"
chmod +x "$scratch/shipped"
check "its binary and libraries pass the curl suite" \
    env STONEGAME="$scratch/shipped" MHD_VERSION="$library_version" MHD_IS_SHIPPED=1 tests/integration/run.sh
