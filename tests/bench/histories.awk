# Draws histories from recorded runs of unchanged programs, such as tests/data/noise/alt.tsv.zst.
# Set with -v: cases, commits, step (0.1 is +10%), seed; and together=1 for samples that were
# neighbours in the recording, which share their luck. A case's name ends in the commit of its step.
BEGIN { FS = "\t" }

$1 ~ /\+0$/ {
	if (!($1 in count))
		kinds[kind_count++] = $1
	times[$1, count[$1]++] = $4
}

END {
	srand(seed)
	for (i = 0; i < cases; i++)
		step_at[i] = int(commits * (0.2 + 0.6 * rand()))
	print "benchmark\tcommit\twall_s"
	for (commit = 0; commit < commits; commit++)
		for (i = 0; i < cases; i++)
			draw(i, commit, kinds[i % kind_count])
}

function draw(i, commit, kind,    first, k, place) {
	first = int(rand() * (count[kind] - 4))
	for (k = 0; k < 5; k++) {
		place = together ? first + k : int(rand() * count[kind])
		printf "case%d@%d\t%d\t%.6f\n", i, step_at[i], commit,
			times[kind, place] * (commit >= step_at[i] ? 1 + step : 1)
	}
}
