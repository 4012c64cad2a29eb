load ../helpers

comparison() {
	table 'benchmark|variant|metric|status|message|verdict|base|cand|pct|ci_lo_pct|ci_hi_pct|note|rounds|stderr' "$@"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	comparison 'print|cand|wall_s|pass||same|0.01|0.01|0|||||' \
		'parse|cand|wall_s|fail||regression|0.0745|0.0857|15|10|22||8|' \
		'scan|cand|wall_s|fail||regression|1|2|100|||it stalls|9|' >comparison.tsv
	table 'benchmark|variant|explains|function|metric|status|message' \
		'parse|cand|wall_s|f|self|fail|read_number <b>, a.c:3' 'parse|cand|wall_s|g|self|pass|runner-up' \
		'scan|cand|cpu_s|h|self|fail|of another metric' >causes.tsv
	table 'benchmark|metric|status|message|commit' 'scan|wall_s|pass|4f1c9e2 Copy *it*|4f1c9e2' >commits.tsv
}

@test "summary-emit gives each row a line, the worst first, with its own answers" {
	run -1 summary-emit --causes causes.tsv --commits commits.tsv comparison.tsv
	assert_output - <<-'END'
		scan       1 s  ->      2 s  +100%              regression, proven in 9 rounds
		  since   4f1c9e2 Copy *it*
		  note    it stalls
		parse  74.5 ms  ->  85.7 ms  +15% (+10 to +22)  regression, proven in 8 rounds
		  why     read_number <b>, a.c:3
		print    10 ms  ->    10 ms  0%                 unchanged
	END
}

@test "the comment and the page hold the answers as text" {
	run -1 markdown-emit --causes causes.tsv --commits commits.tsv comparison.tsv
	run cmark-gfm <<<"$output"
	assert_output --regexp 'why</strong> .*read_number &lt;b&gt;, a.c:3'
	assert_output --regexp 'since</strong> .*4f1c9e2 Copy \*it\*'
	run -1 html-emit --causes causes.tsv --commits commits.tsv comparison.tsv
	assert_output --partial '<dd>read_number &lt;b&gt;, a.c:3</dd>'
	refute_output --partial runner-up
}

@test "summary-emit shows the end of a failed run's stderr, without its escape sequences" {
	run -1 summary-emit < <(comparison $'a|cand|wall_s|fail||failed||||||it crashed||1\\n2\\n3\\n4\\n5\\n\e[2J6\\n')
	assert_equal "${lines[*]}" "${lines[0]}   note    it crashed   stderr  2   stderr  3   stderr  4   stderr  5   stderr  6"
}

@test "summary-emit only counts many unchanged rows, and names the metric where there are two" {
	mapfile -t rows < <(seq -f 'b%g|cand|wall_s|pass||same|1|1|0|||||' 21)
	run -0 summary-emit < <(comparison "${rows[@]}" 'b1|cand|cpu_s|pass||improvement|2|1|-50|||||')
	assert_output --regexp $'^b1 cpu_s .*improvement\nPassed: 1 improvement, 21 unchanged$'
}

@test "summary-emit refuses other tables, and is red if nothing ran" {
	run -2 summary-emit < <(table a 1)
	run -1 summary-emit < <(comparison)
}
