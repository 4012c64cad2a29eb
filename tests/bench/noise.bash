# gc-diff on real noise. Each round runs one workload against itself and against two slower forms,
# in turn, and counts the rounds that fail. ROUNDS=20 and ITERATIONS=10 set the size.
# shellcheck disable=SC2016  # the scripts in quotes are expanded later

rounds=${ROUNDS:-20} iterations=${ITERATIONS:-10}
workload=$("$ROOT/tests/dotnet/build" workload)

# A small nursery gives many GCs in a short run, whatever the processor's cache.
export DOTNET_GCgen0size=400000 DOTNET_GCGen0MaxBudget=400000

# The slower forms allocate the same, but more of it survives, so that each GC has more to do.
declare -A survive_pct=([base]=10 [same]=10 [slower]=12 [much-slower]=20)

record_round() {
	local variant
	rm -rf traces
	for _ in $(seq "$iterations"); do
		for variant in base same slower much-slower; do
			launch-with-timeout --quiet --trace gc --dir "traces/$variant" 1m dotnet "$workload" \
				alloc_mb=200 live_mb=8 settle_ms=0 survive_pct="${survive_pct[$variant]}" >/dev/null
		done
	done
}

# report CANDIDATE TITLE
report() {
	local failed
	failed=$(tsv-each 'cat "$file"' "$1".*.tsv >"$1.all" || true
		awk -F '\t' '$4 == "fail" { print $1 }' "$1.all" | sort -u | wc -l)
	echo "$2: the gate failed in $failed of $rounds rounds"
	mlr --itsv --opprint put '$failed = $status == "fail" ? 1 : 0;
			$inconclusive = $verdict == "inconclusive" ? 1 : 0' \
		then stats1 -g metric -f pct,failed,inconclusive -a p50,sum \
		then cut -o -f metric,pct_p50,failed_sum,inconclusive_sum \
		then label metric,median_change_pct,failed,inconclusive \
		then put '$median_change_pct = fmtnum($median_change_pct, "%+.1f")' "$1.all" | sed 's/^/    /'
}

rm -f ./*.tsv
for round in $(seq "$rounds"); do
	echo "round $round of $rounds" >&2
	record_round
	for candidate in same slower much-slower; do
		gc-diff --no-fail traces/base "traces/$candidate" >"$candidate.$round.tsv"
	done
done
report same 'Unchanged (aim: at most 1 in 20)'
report slower 'Pauses about 10% longer'
report much-slower 'Pauses about 50% longer (aim: all)'
