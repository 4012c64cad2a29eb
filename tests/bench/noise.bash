# gc-diff on real noise. Each round runs one workload against itself and against two slower forms,
# in turn, and counts the rounds that fail. ROUNDS=20 and ITERATIONS=10 set the size.

rounds=${ROUNDS:-20} iterations=${ITERATIONS:-10}
workload=$("$ROOT/tests/dotnet/build" workload)

# A small nursery gives many GCs in a short run, whatever the processor's cache.
export DOTNET_GCgen0size=400000 DOTNET_GCGen0MaxBudget=400000

# The slower forms allocate the same, but more of it survives, so that each GC has more to do.
declare -A survive_pct=([base]=10 [same]=10 [slower]=12 [much-slower]=30)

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

# judge CANDIDATE ROUND adds a row for each metric to CANDIDATE.tsv.
judge() {
	gc-diff --no-fail traces/base "traces/$1" | tsv-where --columns metric,status,verdict,pct |
		awk -v round="$2" -v OFS='\t' -F '\t' '
			NR == 1 && round == 1 { print "round", "metric", "pct", "failed", "inconclusive" }
			NR > 1 { print round, $1, $4, $2 == "fail", $3 == "inconclusive" }' >>"$1.tsv"
}

# report CANDIDATE TITLE
report() {
	local failed
	failed=$(tsv-where failed=1 "$1.tsv" | tsv-stats distinct:round | tail -n 1)
	echo "$2: the gate failed in $failed of $rounds rounds"
	tsv-stats --by metric median:pct sum:failed sum:inconclusive "$1.tsv" | tsv-table | sed 's/^/    /'
}

rm -f ./*.tsv
for round in $(seq "$rounds"); do
	echo "round $round of $rounds" >&2
	record_round
	for candidate in same slower much-slower; do
		judge "$candidate" "$round"
	done
done
report same 'Unchanged (aim: at most 1 in 20)'
report slower 'Pauses about 10% longer'
report much-slower 'Pauses 50% longer or more (aim: all)'
