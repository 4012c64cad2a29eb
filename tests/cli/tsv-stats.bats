load ../helpers

gcs() {
	table 'gen|reason|pause_ms' '1|Alloc|4' '0|Alloc|1' '1|Induced|10' '1|Alloc|1' '0|Alloc|' '2||'
}

results() {
	table 'name|status|message|wall_s' 'a|pass||1' 'a|skip|later|50' "$@"
}

@test "tsv-stats gives each aggregate for each group, in the order first seen" {
	run -0 tsv-stats --by gen count count:pause_ms {sum,mean,min,max,median,p75}:pause_ms \
		distinct:reason <(gcs)
	assert_table \
		'gen|count|count_pause_ms|sum_pause_ms|mean_pause_ms|min_pause_ms|max_pause_ms|median_pause_ms|p75_pause_ms|distinct_reason' \
		'1|3|3|15|5|1|10|4|7|2' '0|2|1|1|1|1|1|1|1|1' '2|1|0|||||||0'
}

@test "tsv-stats groups by several columns, whatever they hold" {
	run -0 tsv-stats --by a,b count <(table 'a|b' 'x\ty|z' 'x|y\tz' '|z' 'x\ty|z')
	assert_table 'a|b|count' 'x\ty|z|2' 'x|y\tz|1' '|z|1'
}

@test "tsv-stats gives one row without --by, even for no rows" {
	run -0 tsv-stats count sum:v <(table v)
	assert_table 'count|sum_v' '0|'
	run -0 tsv-stats --by v count <(table v)
	assert_table 'v|count'
}

@test "tsv-stats keeps 64-bit integers exact" {
	run -0 tsv-stats {sum,mean,min,max,median}:v <(table v 18446744073709551615 \
		18446744073709551611 18446744073709551613)
	assert_cells 'sum_v mean_v min_v max_v median_v' \
		'55340232221128654839|18446744073709551613|18446744073709551611|18446744073709551615|18446744073709551613'
}

@test "tsv-stats loses no small value beside a large one" {
	run -0 tsv-stats sum:v <(table v 1e20 0.25 2 -1e20)
	assert_table sum_v 2.25
}

@test "tsv-stats refuses a sum that overflows" {
	run --separate-stderr tsv-stats sum:v <(table v 1e308 1e308)
	assert_trouble 'the sum of v is too large'
}

@test "tsv-stats takes any percentile from 0 to 100" {
	run -0 tsv-stats p0:v p99.9:v p100:v <(echo v && seq 0 1000)
	assert_table 'p0_v|p99.9_v|p100_v' '0|999|1000'
	run --separate-stderr tsv-stats p101:v <(table v 1)
	assert_trouble 'from p0 to p100'
}

@test "tsv-stats reads several files by column name" {
	table 'a|v' 'x|1' >max
	table 'v|a' '2|x' >b:c.tsv
	run -0 tsv-stats --by a sum:v ./max b:c.tsv
	assert_table 'a|sum_v' 'x|3'
}

@test "tsv-stats leaves out a skipped row and fails on a bad one" {
	run -0 tsv-stats count max:wall_s <(results)
	assert_table 'count|max_wall_s' '1|1'
	run --separate-stderr tsv-stats count <(results 'b|timeout|hung|')
	assert_trouble 'the status timeout ("hung")'
}

@test "tsv-stats --by status counts every row" {
	run -0 tsv-stats --by status count <(results 'b|timeout|hung|')
	assert_table 'status|count' 'pass|1' 'skip|1' 'timeout|1'
}

@test "tsv-stats names a word among numbers, and an unknown column" {
	gcs >gcs.tsv
	run --separate-stderr tsv-stats sum:reason gcs.tsv
	assert_trouble 'gcs.tsv:2: reason: "Alloc" is not a number'
	run --separate-stderr tsv-stats sum:pause gcs.tsv
	assert_trouble 'pause_ms'
}

@test "tsv-stats refuses what is not an aggregate" {
	gcs >gcs.tsv
	run --separate-stderr tsv-stats count avg:pause_ms gcs.tsv
	assert_trouble '"avg:pause_ms" is not an aggregate'
	run --separate-stderr tsv-stats gcs.tsv
	assert_trouble '"gcs.tsv" is not an aggregate'
	run --separate-stderr tsv-stats sum gcs.tsv
	assert_trouble 'sum needs a column'
}

@test "tsv-stats gives the sample standard deviation and the geometric mean" {
	run -0 tsv-stats --by g stddev:x geomean:x < <(table 'g|x' 'a|1' 'a|4' 'a|' 'a|16' 'one|1e9' 'zero|0' 'zero|2' 'minus|-1' 'minus|1')
	assert_table 'g|stddev_x|geomean_x' 'a|7.93725393319377|4' 'one||1000000000' 'zero|1.4142135623731|0' 'minus|1.4142135623731|'
}

@test "tsv-stats keeps a small spread among 64-bit integers" {
	run -0 tsv-stats stddev:x < <(table x 9007199254740993001 9007199254740993002 9007199254740993003)
	assert_table stddev_x 1
}

@test "tsv-stats counts a comparison by verdict, failures included" {
	run -0 tsv-stats --by verdict count < <(table 'metric|status|message|verdict' 'a|fail||regression' 'b|pass||same')
	assert_table 'verdict|count' 'regression|1' 'same|1'
}

@test "tsv-stats passes a column's traits on to its figures" {
	run -0 tsv-stats count:w mean:w stddev:w < <(table 'w|traits' '1|' '3|w=ns w=higher')
	assert_cells traits 'mean_w=ns mean_w=higher stddev_w=ns'
}

@test "tsv-stats fits into the same memory limit on one thread and on eight" {
	[[ -z ${SANITIZED:-} ]] || skip 'needs a memory cap'
	awk 'BEGIN { print "k\tv"; for (i = 0; i < 1000000; i++) print i % 50000 "\t" i }' >in.tsv
	for threads in 1 8; do
		run -0 sh -c "ulimit -v 60000; PERFPIPE_THREADS=$threads tsv-stats --by k median:v in.tsv >$threads.tsv"
	done
	cmp 1.tsv 8.tsv
}
