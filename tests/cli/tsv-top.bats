load ../helpers

@test "tsv-top keeps the largest rows, and ties in input order" {
	run -0 tsv-top -n 3 n <(table 'name|n' 'a|2' 'b|10' 'c|' 'd|2' 'e|1e1' 'f|-3')
	assert_cells name b e a
}

@test "tsv-top --smallest keeps the smallest, and no unmeasured row" {
	run -0 tsv-top --smallest n <(table 'name|n' 'a|2' 'b|' 'c|-3')
	assert_cells name c a
}

@test "tsv-top agrees with sort on a long table" {
	awk 'BEGIN { srand(7); print "n\trow"; for (i = 0; i < 5000; i++) print int(rand() * 300) "\t" i }' >in.tsv
	run -0 tsv-top -n 50 n in.tsv
	assert_output "$(head -n 1 in.tsv; tail -n +2 in.tsv | sort -s -k1,1nr | head -n 50)"
}

@test "tsv-top tells 64-bit integers apart" {
	run -0 tsv-top -n 1 n <(table n 9007199254740992 9007199254740993)
	assert_table n 9007199254740993
}

@test "tsv-top keeps bad rows beyond the limit" {
	run -0 tsv-top -n 1 wall_s "$SAMPLES/results.tsv"
	assert_cells 'status wall_s' 'pass|1.91' 'timeout|'
}

@test "tsv-top writes the header of a table without rows" {
	run -0 tsv-top n <(table 'name|n')
	assert_table 'name|n'
}

@test "tsv-top names a word among numbers" {
	run --separate-stderr tsv-top n < <(table n 1 many)
	assert_trouble 'stdin:3: n: "many" is not a number'
}
