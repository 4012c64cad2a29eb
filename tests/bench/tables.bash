# The table tools against DuckDB and qsv, on all cores. DuckDB is given the easier comparison: it
# joins medians and subtracts them, with no test, interval or message.

# rows COUNT NAMES SEED: the names come in a scattered order, each with noise around its own time.
rows() {
	mawk -v count="$1" -v names="$2" -v seed="$3" 'BEGIN {
		srand(seed)
		print "name\ttime_ns"
		for (i = 0; i < count; i++) {
			name = (i * 7919 + seed * 104729) % names
			printf "Suite.Case%d\t%.2f\n", name, (1000 + name % 9000) * (1 + rand() / 10)
		}
	}'
}

sql() {
	duckdb -c "COPY ($1) TO '/dev/stdout' (DELIMITER '\t', HEADER)"
}

# Both print doubles, to different lengths.
rounded() {
	mawk -F '\t' 'NR > 1 { for (i = 2; i <= NF; i++) $i = sprintf("%.3f", $i + 0.00001234); print }' |
		sort
}

export -f rows sql rounded

race_stats() {
	local ours="tsv-stats --by name $2 stats.tsv"
	local theirs="sql \"SELECT name, $3 FROM 'stats.tsv' GROUP BY name\""
	same_answer "$1" "$ours | rounded" "$theirs | rounded"
	race "$1" DuckDB 2 "$ours" "$theirs"
}

# race_diff WORK NAMES BASE CAND, where the last two are what DuckDB joins.
race_diff() {
	input "base-$2.tsv" "rows 1000000 $2 1"
	input "cand-$2.tsv" "rows 1000000 $2 2"
	local ours="tsv-diff --no-fail base-$2.tsv cand-$2.tsv"
	local theirs="sql \"SELECT name, b.time_ns, c.time_ns, c.time_ns - b.time_ns,
		100 * (c.time_ns - b.time_ns) / b.time_ns FROM $3 b FULL JOIN $4 c USING (name)\""
	same_answer "$1" "$ours | cut -f 1,8-11 | rounded" "$theirs | rounded"
	race "$1" DuckDB 1.5 "$ours" "$theirs"
}

medians() {
	echo "(SELECT name, median(time_ns) AS time_ns FROM '$1' GROUP BY name)"
}

input stats.tsv 'rows 5000000 1000 1'
input stats-tenth.tsv 'rows 500000 1000 1'
race_stats 'tsv-stats, 5 M rows: count, sum, mean, max' 'count sum:time_ns mean:time_ns max:time_ns' \
	'count(*), sum(time_ns), avg(time_ns), max(time_ns)'
race_stats 'tsv-stats, 5 M rows: median, p95' 'median:time_ns p95:time_ns' \
	'median(time_ns), quantile_cont(time_ns, 0.95)'
ours="tsv-where 'name~Case[1-3]\d7\$' stats.tsv"
theirs="qsv search --quiet --select name 'Case[1-3]\d7\$' stats.tsv | tr , '\t'"
same_answer 'tsv-where' "$ours" "$theirs"
race 'tsv-where, 5 M rows: a pattern' 'qsv search' 2 "$ours" "${theirs% | tr*}"
limit 'reading the 5 M rows' 'cat stats.tsv >/dev/null'
scaling 'tsv-stats, 5 M rows: sum' 'tsv-stats --by name sum:time_ns stats-tenth.tsv' \
	'tsv-stats --by name sum:time_ns stats.tsv'
scaling 'tsv-stats, 5 M rows: median' 'tsv-stats --by name median:time_ns stats-tenth.tsv' \
	'tsv-stats --by name median:time_ns stats.tsv'

race_diff 'tsv-diff, 1 M cases of 1 sample' 1000000 "'base-1000000.tsv'" "'cand-1000000.tsv'"
race_diff 'tsv-diff, 100,000 cases of 10 samples' 100000 "$(medians base-100000.tsv)" \
	"$(medians cand-100000.tsv)"
limit 'reading both sides' 'cat base-1000000.tsv cand-1000000.tsv >/dev/null'

for side in 1 2; do
	input "one-$side.tsv" "rows 1000000 1 $side"
	input "one-tenth-$side.tsv" "rows 100000 1 $side"
done
scaling 'tsv-diff, 1 case of 1 M samples' 'tsv-diff one-tenth-1.tsv one-tenth-2.tsv' \
	'tsv-diff one-1.tsv one-2.tsv'
