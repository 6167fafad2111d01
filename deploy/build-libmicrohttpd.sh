#!/bin/sh
# Usage: build-libmicrohttpd.sh PREFIX. Builds the libmicrohttpd that the image carries, with only
# the parts that the service uses, and installs it under PREFIX. Needs Debian or Ubuntu, gcc and make.
set -eu
version=1.0.10
sha256=04bfe8ef75db7d629a33de767599765cecadc56274a39822d5d081030d577685

# The flags and jobs of a make that calls this are meant for stonegame, not for the library.
unset CFLAGS CPPFLAGS LDFLAGS MAKEFLAGS

prefix=$(realpath -m "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The hash decides what is accepted, so it does not matter where the file comes from.
download() {
    /usr/lib/apt/apt-helper -qq -o "APT::Sandbox::User=$(id -un)" download-file "$1" source.tar.gz \
        "SHA256:$sha256"
}

# The machine's own package mirror is the likeliest to be reachable, but only GNU keeps every release.
# shellcheck disable=SC2016 # apt expands this
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
download "${mirror}pool/main/libm/libmicrohttpd/libmicrohttpd_$version.orig.tar.gz" ||
    download "http://ftp.gnu.org/gnu/libmicrohttpd/libmicrohttpd-$version.tar.gz"

tar -xzf source.tar.gz --strip-components 1

# Shows a command's output only if it fails.
quietly() { "$@" >log 2>&1 || { cat log && exit 1; }; }
quietly ./configure --prefix "$prefix" --enable-compiler-hardening --enable-linker-hardening \
    --disable-https --disable-bauth --disable-dauth --disable-cookie --disable-postprocessor \
    --disable-httpupgrade --disable-static --disable-doc --disable-examples --disable-tools \
    --disable-curl
quietly make -j"$(nproc)" install-strip
install -D -m 644 COPYING "$prefix/share/doc/libmicrohttpd/copyright"
