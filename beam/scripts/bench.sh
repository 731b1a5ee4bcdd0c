#!/usr/bin/env bash
# Times seer-beam on Prism beside seer, on the same cores, and checks that they write the same bytes.
set -euo pipefail
source "$(dirname "$0")/common.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# timed OUTPUT COMMAND... prints the command's seconds: by the clock, and of user and system CPU time.
timed() {
	local TIMEFORMAT='%R %U %S'
	{ time "${@:2}" >"$1" 2>"$work/log"; } 2>&1 || {
		cat "$work/log" >&2
		return 1
	}
}

# report JOB FILE FILE SECONDS SECONDS
report() {
	cmp "$2" "$3"
	awk -v job="$1" '{ printf "%s: the same output; seer %.1f s (CPU %.1f), seer-beam %.1f s (CPU %.1f): %.2fx (CPU %.2fx)\n",
		job, $1, $2 + $3, $4, $5 + $6, $4 / $1, ($5 + $6) / ($2 + $3) }' <<<"$4 $5"
}

one=$(timed /dev/null "$seer" extract "$reviews" --out "$work/one.seer" "${extract_flags[@]}")
beam=$(timed /dev/null "$seer_beam" extract "$reviews" --out "$work/beam.seer" "${extract_flags[@]}")
report extract "$work/one.seer" "$work/beam.seer" "$one" "$beam"

prepare_batch "$work/beam.seer" "$work"
one=$(timed "$work/one.jsonl" "$seer" explain "${explain_flags[@]}")
beam=$(timed /dev/null "$seer_beam" explain "${explain_flags[@]}" --out "$work/beam.jsonl")
report explain "$work/one.jsonl" "$work/beam.jsonl" "$one" "$beam"
