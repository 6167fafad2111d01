#!/bin/sh
# Usage: stage-image.sh ROOT PROGRAM. For the Dockerfile: adds to ROOT the libraries that PROGRAM
# loads, their licence notices, and the system and package records that vulnerability scanners read.
set -eu
root=$1
records=$root/var/lib/dpkg/status.d
mkdir -p "$records"
cp -RL --parents /usr/share/common-licenses /etc/os-release /etc/debian_version "$root"

stage_debian_library() {
    package=$(dpkg-query --search "$(realpath "$1")" | cut -d: -f1)
    cp -L --parents "$1" "/usr/share/doc/$package/copyright" "$root"
    dpkg-query --status "$package" >"$records/$package"
}

# It gets a record under Debian's names, so that scanners match its version to Debian's advisories.
stage_own_libmicrohttpd() {
    install -D "$1" "$root/lib/$(gcc -print-multiarch)/$(basename "$1")"
    install -D -m 644 /usr/local/share/doc/libmicrohttpd/copyright \
        "$root/usr/share/doc/libmicrohttpd12t64/copyright"
    cat >"$records/libmicrohttpd12t64" <<RECORD
Package: libmicrohttpd12t64
Status: install ok installed
Architecture: $(dpkg --print-architecture)
Source: libmicrohttpd
Version: $(pkgconf --modversion libmicrohttpd)
Homepage: https://www.gnu.org/software/libmicrohttpd/
Description: GNU libmicrohttpd, built from its unchanged source with no TLS
RECORD
}

for library in $(ldd "$root$2" | grep -o '/[^ ]*'); do
    case $library in
    */libmicrohttpd.so*) stage_own_libmicrohttpd "$library" ;;
    *) stage_debian_library "$library" ;;
    esac
done
