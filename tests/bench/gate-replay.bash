# job-gate's rule on recorded noise, as suites of 20 cases.
# It times nothing, so the machine need not be quiet. TRIES=100 suites make a row, and four times as
# many an unchanged one. About a minute.
#
# The recordings in tests/data/noise are rounds of tests/gate/work.c on two shared cores: `alt` with
# one side after the other, and `samecore` with both together on one core.

cat >judge <<'END'
cat >suite.tsv
tsv-diff --paired --no-fail suite.tsv | tsv-where --columns verdict,rounds,ci_lo_pct,ci_hi_pct,status |
	tail -n +2 >>verdicts.tsv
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

# replay TITLE RECORDING METRIC NOISE CHANGE SUITES [AWK-OPTION...]
replay() {
	rm -f verdicts.tsv
	zstd -dc "$ROOT/tests/data/noise/$2.tsv.zst" |
		awk -v metric="$3" -v noise="$4" -v change="$5" -v suites="$6" "${@:7}" -v judge='sh judge' \
			-f "$ROOT/tests/gate/resample.awk"
	summarise "$1" "$5" <verdicts.tsv
}

tries=${TRIES:-100}
for recording in 'alt wall_s 1' 'alt wall_s 2' 'samecore cpu_s 1'; do
	read -r name metric noise <<<"$recording"
	for change in +0 +3 +10 +15; do
		replay "$name, noise x$noise, $change%" "$name" "$metric" "$noise" $change $((tries * (change ? 1 : 4)))
	done
done
replay '15% faster, 1 run in 5 stalls' alt wall_s 1 +0 "$tries" -v gain=0.85 -v cand_stalls=0.2
replay '1 run in 10 stalls' alt wall_s 1 +0 "$tries" -v gain=1 -v cand_stalls=0.1
replay 'both stall, 1 run in 50' alt wall_s 1 +0 "$tries" -v gain=1 -v cand_stalls=0.02 -v base_stalls=0.02
