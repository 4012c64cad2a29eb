# Draws suites of 20 cases from a recording in tests/data/noise, in blocks of 10 rounds so that the
# noise keeps its bursts, and gives each to `judge`. It takes: change (such as +10), metric, suites,
# and noise, which multiplies each round's distance from the true change. Optionally, `gain` multiplies
# the candidate's runs, and base_stalls and cand_stalls are the shares of runs that take ten times as long.
BEGIN { FS = OFS = "\t"; split("cpu mem sys", kinds, " "); srand(1) }
NR == 1 { while ($++column != metric); next }
{ value[$1, $2, $3] = $column; rounds[$1] = $3 }

END {
	truth = 1 + change / 100
	for (suite = 1; suite <= suites; suite++) {
		print "benchmark", "variant", "iteration", metric | judge
		for (c = 1; c <= 20; c++) {
			name = kinds[(suite + c) % 3 + 1] change
			for (round = 0; round < 200; round++) {
				if (round % 10 == 0)
					start = int(rand() * rounds[name])
				from = (start + round % 10) % rounds[name] + 1
				base = value[name, "base", from]
				cand = base * truth * (value[name, "cand", from] / base / truth) ^ noise
				if (gain != "") {
					cand *= rand() < cand_stalls ? 10 : gain
					base *= rand() < base_stalls ? 10 : 1
				}
				printf "c%d\tbase\t%d\t%s\nc%d\tcand\t%d\t%s\n", c, round + 1, base, c, round + 1, cand | judge
			}
		}
		close(judge)
	}
}
