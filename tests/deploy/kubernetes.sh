# shellcheck shell=bash
# Has a real API server judge the manifests. It has no nodes, so nothing is scheduled.
source tests/deploy/common.sh
skip_without etcd kube-apiserver kubectl openssl
trap '{ jobs -p | xargs -r kill -KILL; wait; } 2>/dev/null; rm -rf "$scratch"' EXIT

store=http://127.0.0.1:18472
etcd --data-dir "$scratch/etcd" --listen-client-urls $store --advertise-client-urls $store \
    --listen-peer-urls http://127.0.0.1:18473 2>"$scratch/etcd.log" &

token=$(openssl rand -hex 16)
echo "$token,tester,1,system:masters" >"$scratch/tokens"
openssl genrsa -out "$scratch/accounts.key" 2>/dev/null
kube-apiserver --etcd-servers $store --cert-dir "$scratch" --token-auth-file "$scratch/tokens" \
    --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port 18474 \
    --endpoint-reconciler-type none --service-account-issuer stonegame-test \
    --service-account-key-file "$scratch/accounts.key" \
    --service-account-signing-key-file "$scratch/accounts.key" 2>"$scratch/apiserver.log" &

cluster() {
    KUBECONFIG=/dev/null kubectl --server https://127.0.0.1:18474 --token "$token" \
        --certificate-authority "$scratch/apiserver.crt" --cache-dir "$scratch/cache" "$@"
}
accepts() { cluster apply --dry-run=server --validate=strict --warnings-as-errors -f -; }
refuses_for_security() { [[ $(accepts 2>&1) == *'violate PodSecurity "restricted'* ]]; }

check "the API server starts" within_a_minute cluster label namespace default \
    pod-security.kubernetes.io/warn=restricted
check "the manifests meet the restricted profile" accepts <deploy/kubernetes.yaml
check "a weakened copy does not" refuses_for_security < <(sed /runAsNonRoot/d deploy/kubernetes.yaml)
