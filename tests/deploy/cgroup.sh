# shellcheck shell=bash
# Usage: cgroup.sh BUILD_FOLDER. Crowds the server under real cgroup v2 limits, which count socket
# buffers. Debian's kernel runs in QEMU, so the host may have any kind of cgroup.
source tests/deploy/common.sh
skip_without qemu-system-x86_64 cpio apt-get
trap 'rm -rf "$scratch"' EXIT
machine=$1/machine root=$scratch/root

if [[ ! -d $machine/boot ]]; then
    mkdir -p "$machine"
    kernel=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends/ { print $2 }')
    (cd "$machine" && apt-get -qq -o "APT::Sandbox::User=$(id -un)" download busybox-static "$kernel")
    for package in "$machine"/*.deb; do dpkg-deb -x "$package" "$machine"; done
fi

mkdir -p "$root"/{bin,dev,proc,sys}
install "$(find "$machine" -path '*/bin/busybox')" "$1/crowd" "$root/bin"
install "$STONEGAME" "$root/bin/stonegame"
install tests/deploy/cgroup-init.sh "$root/init"
ldd "$STONEGAME" | grep -o '/[^ ]*' | xargs cp -L --parents -t "$root"
(cd "$root" && find . | cpio --quiet -o -H newc) >"$scratch/root.cpio"

timeout 500 qemu-system-x86_64 -accel tcg -cpu max -smp 2 -m 4G -nic none -nographic -no-reboot \
    -kernel "$machine"/boot/vmlinuz-* -initrd "$scratch/root.cpio" \
    -append "console=ttyS0 loglevel=1 panic=-1 CROWD_SECONDS=${CROWD_SECONDS:-}" \
    </dev/null | tr -d '\r' >"$scratch/console"
grep -ao 'trial: .*' "$scratch/console" | tee "$scratch/trials" || cat "$scratch/console"

check "all nine trials ran" test "$(wc -l <"$scratch/trials")" = 9
while read -r _ _ limit _ uploaders _ readers _ status _ missed _ peak; do
    trial="$uploaders uploaders and $readers readers at $limit MiB"
    check "it survives $trial, and answers each probe" test "$status $missed" = "0 0"
    check "  their peak of $peak MiB shows a real load, under the limit" \
        test "$peak" -ge $((limit / 8)) -a "$peak" -lt "$limit"
done <"$scratch/trials"
