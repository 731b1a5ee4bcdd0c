# What bench.sh and spark.sh share. Both take reviews that scripts/mixreviews wrote, and then
# any flags for extract. $MODEL names a model of those reviews, to save training one.
# shellcheck shell=bash

if (($# == 0)); then
	echo "usage: $0 REVIEWS.jsonl [flags for extract]" >&2
	exit 2
fi
reviews=$1
extract_flags=("${@:2}")
scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
seer=$scripts/../../bin/seer
seer_beam=$scripts/../../bin/seer-beam
if [[ ! -x $seer || ! -x $seer_beam ]]; then
	echo "run make build beam first" >&2
	exit 1
fi

# quietly runs a command, and shows what it says only if it fails.
quietly() {
	local said
	said=$("$@" 2>&1) || {
		echo "$said" >&2
		return 1
	}
}

# prepare_batch EXTRACTION DIR writes DIR/requests.csv, of $REQUESTS rows (20,000) that each pair
# the user of one review with the item of another, and sets explain_flags.
prepare_batch() {
	local model=${MODEL:-$2/model}
	[[ -n ${MODEL:-} ]] || quietly "$seer" train "$1" --out "$model" --epochs 1 "${extract_flags[@]}"
	awk -F'"' -v n="${REQUESTS:-20000}" '{ user[NR] = $4; item[NR] = $8 }
		END { print "user,item"; for (i = 0; i < n; i++) print user[1 + i * 7919 % NR] "," item[1 + i * 104729 % NR] }' "$reviews" >"$2/requests.csv"
	# A request that reached its time limit could have another answer in each run.
	explain_flags=(--model "$model" --batch "$2/requests.csv" --time-limit 10m)
}
