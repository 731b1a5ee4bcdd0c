#!/usr/bin/env bash
# Usage: scripts/dist.sh BINARY, from the repository's root (`make dist`).
# Writes dist/seer-VERSION-OS-ARCH.tar.gz: the binary, onnxruntime, the encoder, the manual and all licences.
set -euo pipefail

binary=$1
version=$("$binary" --version | sed 's/.* //')
name=seer-$version-$(go env GOOS)-$(go env GOARCH)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
root=$scratch/$name

# The pinned library stands alone; conda's and Homebrew's need others of theirs.
setup=$("$binary" setup --pinned --json)
field() { sed -n 's/.*"'"$1"'":"\([^"]*\)".*/\1/p' <<<"$setup"; }
library=$(field path)
mkdir -p "$root/licenses/onnxruntime"
cp -R "$binary" "$library" LICENSE ./*.md docs "$root/"

encoder=$(field name)
if [[ -n $encoder ]]; then
	mkdir -p "$root/encoders/$encoder"
	cp -R "$(field folder)/." "$root/encoders/$encoder/"
	cp -R "scripts/licenses/${encoder#*/}" "$root/licenses/"
else
	echo "dist: this archive has no encoder, since setup could not install it" >&2
fi

# The npm package has no licence files, so those of the same version's wheel are kept here.
runtime=$(basename "$(dirname "$library")")
cp "scripts/licenses/$runtime"/{LICENSE,ThirdPartyNotices.txt} "$root/licenses/onnxruntime/"
cat >"$root/licenses/SOURCES" <<SOURCES
$(basename "$library") is Microsoft's build from the npm package onnxruntime-node, unchanged.
Its source is at https://github.com/microsoft/onnxruntime, under the tag v${runtime#onnxruntime-}.
It includes Eigen, which is under the Mozilla Public License 2.0: cmake/deps.txt there
gives the address of the exact source.

SOURCES
bash scripts/go-licenses.sh "$root/licenses"

tar --numeric-owner -czf "$scratch/$name.tar.gz" -C "$scratch" "$name"
mkdir -p dist
mv "$scratch/$name.tar.gz" dist/
echo "dist/$name.tar.gz"
