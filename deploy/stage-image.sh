#!/bin/sh
# Usage: stage-image.sh ROOT PROGRAM. For the Dockerfile: adds to ROOT the libraries that PROGRAM
# loads, their licence notices, and the system and package records that vulnerability scanners read.
set -eu
root=$1
mkdir -p "$root/var/lib/dpkg/status.d"
cp -RL --parents /usr/share/common-licenses /etc/os-release /etc/debian_version "$root"

for library in $(ldd "$root$2" | grep -o '/[^ ]*'); do
    cp -L --parents "$library" "$root"
    package=$(dpkg-query --search "$(realpath "$library")" | cut -d: -f1)
    cp -L --parents "/usr/share/doc/$package/copyright" "$root"
    dpkg-query --status "$package" >"$root/var/lib/dpkg/status.d/$package"
done
