#!/bin/bash
# usage: arm_sysroot.sh FOLDER PACKAGE...
# Unpacks Debian's arm64 packages, with all they depend on, into FOLDER unless it exists. apt works on a private state,
# so this needs no root and changes nothing in the system.
set -euo pipefail
sysroot=$1
shift
[ -d "$sysroot" ] && exit

echo "Unpacking arm64 packages into $sysroot: $*"
mkdir -p "$(dirname "$sysroot")"
work=$(mktemp -d "$sysroot.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists/partial,archives/partial,root}
touch "$work/status"

private_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
        -o Dir::State="$work" -o Dir::State::status="$work/status" -o Dir::Cache="$work" -o Debug::NoLocking=true "$@"
}
private_apt update || echo "Going on with the package lists that could be fetched."
private_apt install --yes --download-only --no-install-recommends "$@"
for package in "$work"/archives/*.deb; do
    dpkg-deb --extract "$package" "$work/root"
done

# Absolute links would lead out of the sysroot.
find "$work/root" -type l -lname '/*' | while read -r link; do
    ln -sfnr "$work/root$(readlink "$link")" "$link"
done
mv -T "$work/root" "$sysroot"
