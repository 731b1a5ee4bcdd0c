#!/usr/bin/env bash
# Usage: scripts/go-licenses.sh FOLDER, from the repository's root.
# Copies the licences of Go and of every module in the binary there, and adds to its SOURCES.
set -euo pipefail

licenses=$1
mkdir -p "$licenses/go"
cat >>"$licenses/SOURCES" <<SOURCES
These Go modules are linked unchanged, and are under the Mozilla Public License 2.0.
The command beside each fetches its source and prints the folder that holds it.

SOURCES

cp "$(go env GOROOT)/LICENSE" "$licenses/go/"
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/seer | sort -u |
	while read -r module release folder; do
		# A module's subfolders may hold others' code, under licences of its own.
		(cd "$folder" && find . -name testdata -prune -o -type f ! -name '*.go' ! -name '*.sh' \
			\( -ipath '*licen[cs]e*' -o -iname 'copying*' -o -iname 'copyright*' -o -iname 'notice*' -o -iname 'patents*' \) -print) |
			while read -r file; do
				mkdir -p "$(dirname "$licenses/$module/$file")"
				install -m 644 "$folder/$file" "$licenses/$module/$file"
			done
		if [[ ! -d $licenses/$module ]]; then
			echo "go-licenses: $module has no licence file in $folder" >&2
			exit 1
		fi
		if grep -rqiE '^[[:space:]#]*Mozilla Public License' "$licenses/$module" --exclude='*3RD-PARTY*'; then
			echo "https://$module	go mod download -json $module@$release" >>"$licenses/SOURCES"
		fi
	done
