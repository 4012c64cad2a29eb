# Reads "TIME HASH" of each commit, and writes a branch of results for git fast-import. The rows have
# all the gate's columns, with six rounds each. Every case has one step of 10%. Set with -v: cases.
BEGIN { print "commit refs/heads/perf-data\ncommitter bench <> 1700000000 +0000\ndata 0" }

{
	base = NR == 1 ? $2 : base
	printf "M 644 inline %s-%s-0.tsv\ndata <<END\n", $1, $2
	print "commit\tbenchmark\tconfig\tmetric\tstatus\tmessage\tverdict\tn_base\tn_cand\tbase\tcand\tdelta\tpct\tzero" \
		"\tci_lo_pct\tci_hi_pct\tp\tmargin_pct\tnote\ttraits\trounds\tpairs\tmachine\tbase_commit"
	for (i = 0; i < cases; i++) {
		pct = 4 * rand() - 2 + (NR > 20 * i ? 10 : 0)
		pair = sprintf("0.15:%.6f", 0.15 + pct * 0.0015)
		printf "%s\tcase%d\t\twall_s\tpass\tup %.3g%% from 150 ms\tsame\t6\t6\t0.15\t%s\t%.6f\t%.8f\t\t-5.1475\t5.1259\t1\t5" \
			"\tproven not worse by twice the margin\t\t6\t%s %s %s %s %s %s\tA processor, 2 cores, Linux 6.8\t%s\n",
			$2, i, pct, substr(pair, 6), pct * 0.0015, pct, pair, pair, pair, pair, pair, pair, base
	}
	print "END"
}
