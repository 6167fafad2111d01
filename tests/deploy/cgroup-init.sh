#!/bin/busybox sh
# shellcheck shell=dash
# The first process of the virtual machine: runs the server under each limit with each crowd.
/bin/busybox --install -s /bin
mount -t proc proc /proc && mount -t sysfs sys /sys && mount -t devtmpfs dev /dev
mount -t cgroup2 cgroup /sys/fs/cgroup
echo +memory >/sys/fs/cgroup/cgroup.subtree_control
ip link set lo up
ulimit -n 16384
port=8000

is_healthy() { timeout 20 wget -qO /dev/null "http://127.0.0.1:$port/healthz" 2>/dev/null; }

# trial MEBIBYTES UPLOADERS READERS
trial() {
    port=$((port + 1))
    group=/sys/fs/cgroup/$port
    mkdir $group && echo "$1M" >$group/memory.max
    sh -c "echo \$\$ >$group/cgroup.procs && exec stonegame --port $port --drain-timeout 0" 2>/log &
    server=$!
    for _ in $(seq 100); do
        is_healthy && break
        sleep 0.1
    done

    crowd $port "${CROWD_SECONDS:-7}" "$2" "$3" &
    load=$!
    missed=0
    while sleep 1 && kill -0 $load 2>/dev/null; do is_healthy || missed=$((missed + 1)); done
    kill $server
    wait $server
    status=$?
    echo "trial: limit $1 uploaders $2 readers $3 exit $status missed $missed" \
        "peak $(($(cat $group/memory.peak) >> 20))"
}

# The larger crowds overflow into the waiting room, and fill it at the two lower limits.
trial 128 420 0
trial 128 0 1800
trial 128 900 900
trial 256 900 0
trial 256 0 3600
trial 256 1000 1000
trial 512 1830 0
trial 512 0 4000
trial 512 1500 2500
poweroff -f
