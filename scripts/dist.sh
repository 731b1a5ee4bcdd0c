#!/usr/bin/env bash
# Usage: scripts/dist.sh BINARY, from the repository's root (`make dist`).
# Writes dist/seer-VERSION-OS-ARCH.tar.gz: the binary, onnxruntime, the manual and all licences.
set -euo pipefail
shopt -s nullglob nocaseglob

binary=$1
version=$("$binary" --version | sed 's/.* //')
name=seer-$version-$(go env GOOS)-$(go env GOARCH)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
root=$scratch/$name

# The pinned library stands alone; conda's and Homebrew's need others of theirs.
library=$("$binary" setup --pinned --json | sed 's/.*"path":"\([^"]*\)".*/\1/')
mkdir -p "$root/licenses/onnxruntime" "$root/licenses/go"
cp -R "$binary" "$library" LICENSE ./*.md docs "$root/"

# onnxruntime has the MIT licence too, and its npm package lacks the file.
sed 's/^Copyright .*/Copyright (c) Microsoft Corporation/' LICENSE >"$root/licenses/onnxruntime/LICENSE"
cat >"$root/licenses/onnxruntime/NOTICE" <<NOTICE
$(basename "$library") is Microsoft's build from the npm package onnxruntime-node, unchanged.
The notices of the code that it includes are in ThirdPartyNotices.txt at
https://github.com/microsoft/onnxruntime, under the tag of its version.
NOTICE

cp "$(go env GOROOT)/LICENSE" "$root/licenses/go/"
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/seer | sort -u |
	while read -r module folder; do
		licences=("$folder"/*licen[cs]e* "$folder"/copying* "$folder"/notice*)
		if ((${#licences[@]} == 0)); then
			echo "dist: $module has no licence file in $folder" >&2
			exit 1
		fi
		mkdir -p "$root/licenses/$module"
		cp -R "${licences[@]}" "$root/licenses/$module/"
		chmod -R u+w "$root/licenses/$module" # the module cache is read-only
	done

tar -czf "$scratch/$name.tar.gz" -C "$scratch" "$name"
mkdir -p dist
mv "$scratch/$name.tar.gz" dist/
echo "dist/$name.tar.gz"
