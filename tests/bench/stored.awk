# Reads "TIME HASH" of each commit, and writes a branch of results for git fast-import. The rows are
# as tsv-store keeps the gate's, with six rounds each. Every case has one step of 10%. Set with -v: cases.
BEGIN { print "commit refs/heads/perf-data\ncommitter bench <> 1700000000 +0000\ndata 0" }

{
	base = NR == 1 ? $2 : base
	printf "M 644 inline %s-%s-0_header1.tsv\ndata <<END\n", $1, $2
	print "commit\tbenchmark\tconfig\tmetric\tstatus\tmessage\tverdict\tbase\tcand\tpct\tmargin_pct" \
		"\ttraits\trounds\tpairs\tmachine\tbase_commit"
	for (i = 0; i < cases; i++) {
		pct = 4 * rand() - 2 + (NR > 20 * i ? 10 : 0)
		pair = sprintf("0.15:%.6f", 0.15 + pct * 0.0015)
		printf "%s\tcase%d\t\twall_s\tpass\t\tsame" \
			"\t0.15\t%s\t%.8f\t5\t\t6\t%s %s %s %s %s %s\tA processor, 2 cores, Linux 6.8\t%s\n",
			$2, i, substr(pair, 6), pct, pair, pair, pair, pair, pair, pair, base
	}
	print "END"
}
