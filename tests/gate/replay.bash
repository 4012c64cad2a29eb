# Judges suites of 20 cases that are drawn from a recording of rounds.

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
	zstd -dcf "$2" |
		awk -v metric="$3" -v noise="$4" -v change="$5" -v suites="$6" "${@:7}" -v judge='sh judge' \
			-f "$ROOT/tests/gate/resample.awk"
	summarise "$1" "$5" <verdicts.tsv
}
