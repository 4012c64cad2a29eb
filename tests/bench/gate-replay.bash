# job-gate's rule on recorded noise, as suites of 20 cases, beside the same rule with one bettor.
# It times nothing, so the machine need not be quiet. TRIES=100 suites make a row, and four times as
# many an unchanged one. About a minute.
#
# The recordings in tests/data/noise are rounds of tests/gate/work.c on two shared cores: `alt` with
# one side after the other, and `samecore` with both together on one core.

cat >judge <<'END'
cat >suite.tsv
tsv-diff --paired --no-fail suite.tsv | tsv-where --columns verdict,rounds,ci_lo_pct,ci_hi_pct,status |
	tail -n +2 >>three.tsv
awk -f "$ROOT/tests/gate/one-bettor.awk" suite.tsv >>one.tsv
END

# summarise TITLE CHANGE reads the verdict, rounds and any interval of each case.
summarise() {
	awk -F '\t' -v title="$1" -v change="$2" '
		{ count[$1]++; total += $2; with[$2]++ }
		$1 == "regression" || $1 == "inconclusive" { red += !is_red[int((NR - 1) / 20)]++ }
		$3 != "" { intervals++; covered += $3 <= change + 0 && change + 0 <= $4 }
		END {
			while (seen < NR / 2) seen += with[++median]
			printf "%-40s regression %6.2f%%  same %6.2f%%  undecided %5.2f%%  red suites %5.1f%%  rounds: median %3d, mean %5.1f",
				title, 100 * count["regression"] / NR, 100 * count["same"] / NR,
				100 * count["inconclusive"] / NR, 2000 * red / NR, median, total / NR
			print intervals ? sprintf("  interval holds %.1f%%", 100 * covered / intervals) : ""
		}'
}

# replay RECORDING METRIC NOISE
replay() {
	local change
	for change in +0 +3 +10 +15; do
		rm -f one.tsv three.tsv
		zstd -dc "$ROOT/tests/data/noise/$1.tsv.zst" |
			awk -v change=$change -v metric="$2" -v noise="$3" -v suites=$((${TRIES:-100} * (change ? 1 : 4))) \
				-v judge='sh judge' -f "$ROOT/tests/gate/resample.awk"
		summarise "$1, noise x$3, $change%: job-gate" $change <three.tsv
		summarise "$1, noise x$3, $change%: one bettor" $change <one.tsv
	done
}

replay alt wall_s 1
replay alt wall_s 2
replay samecore cpu_s 1
