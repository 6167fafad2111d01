#!/usr/bin/env bash
# Builds the real Dockerfile and tries the image, the Compose file and the Kubernetes manifests.
set -euo pipefail
cd "$(dirname "$0")/../.."

if docker info >/dev/null 2>&1; then
    engine=docker build_flags=()
elif podman info >/dev/null 2>&1; then
    # Podman's own format has no HEALTHCHECK.
    engine=podman build_flags=(--format docker --network host)
else
    echo "neither docker nor podman runs here" >&2
    exit 1
fi
export engine image=stonegame-test

"$engine" build -q "${build_flags[@]}" -t "$image" .
"$engine" build -q "${build_flags[@]}" -t "$image-proxy" deploy/proxy

# As root, podman's bridges and firewall rules stay in a network namespace of their own.
isolated=()
if [[ $engine == podman && $EUID == 0 ]]; then
    isolated=(unshare --net sh -c 'ip link set lo up && exec "$@"' -)
fi
for part in image compose kubernetes; do
    "${isolated[@]}" bash "tests/deploy/$part.sh"
done
