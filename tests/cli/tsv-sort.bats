load ../helpers

# rows COUNT has many ties, and names that agree far beyond their first bytes.
rows() {
	awk -v count="$1" 'BEGIN {
		srand(3)
		print "name\tn\trow"
		for (i = 0; i < count; i++)
			printf "Some.Long.Suite.%s%d\t%.1f\t%d\n", substr("aaaaaaaaaaaa", rand() * 14), rand() * 30, rand() * 200 - 100, i
	}'
}

# by_sort OPTION... sorts in.tsv as GNU sort does.
by_sort() {
	head -n 1 in.tsv
	tail -n +2 in.tsv | LC_ALL=C sort -s -t $'\t' "$@"
}

@test "tsv-sort puts numbers, then words, then empty cells, either way" {
	table 'n|row' '|1' 'b|2' '10|3' '-0.0|4' 'ab|5' '9|6' '0|7' '-1e308|8' 'a|9' '1e308|10' >in.tsv
	run -0 tsv-sort n in.tsv
	assert_cells row 8 4 7 6 3 10 9 5 2 1
	run -0 tsv-sort n:down in.tsv
	assert_cells row 10 3 6 4 7 8 2 5 9 1
	run -0 tsv-sort n:text:down in.tsv
	assert_cells row 2 5 9 6 10 3 7 8 4 1
}

@test "tsv-sort tells large integers apart" {
	run -0 tsv-sort n <(table n 18446744073709551615 -9007199254740992 18446744073709551614 1.9e19 -9007199254740993)
	assert_table n -9007199254740993 -9007199254740992 18446744073709551614 18446744073709551615 1.9e19
}

@test "tsv-sort compares the text of a cell, in which any byte may stand" {
	printf 'a\tb\nx\\ty\t1\nx\0\t2\nx\t3\nx!\t4\n\xff\xff\t5\n\t6\n' >in.tsv
	run -0 sh -c 'tsv-sort a,b in.tsv | cut -f 2'
	assert_table b 3 2 1 4 5 6
}

@test "tsv-sort agrees with a stable sort on several columns" {
	rows 20000 >in.tsv
	tsv-sort n in.tsv | cmp - <(by_sort -k2,2n)
	tsv-sort name:down,n in.tsv | cmp - <(by_sort -k1,1r -k2,2n)
	tsv-sort n:down,name in.tsv | cmp - <(by_sort -k2,2nr -k1,1)
}

@test "tsv-sort goes on past the memory limit, by way of temporary files" {
	rows 400000 >in.tsv
	PERFPIPE_MEMORY_MIB=8 tsv-sort name in.tsv | cmp - <(by_sort -k1,1)
	PERFPIPE_MEMORY_MIB=8 TMPDIR=/nonexistent run --separate-stderr tsv-sort name in.tsv
	assert_trouble /nonexistent
}

@test "tsv-sort keeps bad rows, and the header of an empty table" {
	run -0 tsv-sort wall_s:down "$SAMPLES/results.tsv"
	assert_cells status pass pass pass pass pass timeout
	run -0 tsv-sort n <(table 'name|n')
	assert_table 'name|n'
}

@test "tsv-sort refuses a word in a column with a unit, and an unknown direction" {
	run --separate-stderr tsv-sort wall_s <(table wall_s 1 1,5)
	assert_trouble ':3: wall_s: "1,5" is not a number'
	run --separate-stderr tsv-sort n:desc <(table n 1)
	assert_trouble 'only :down, :up or :text may follow'
}
