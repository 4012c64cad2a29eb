load ../helpers

@test "tsv-cat matches columns by name, and keeps labels left of the status" {
	run -0 tsv-cat <(table 'name|status|message|n' 'a|pass||1') <(table 'os|Name|status|message|m|n' 'x|b|fail|it\tbroke|2|3')
	assert_table 'name|os|status|message|n|m' 'a||pass||1|' 'b|x|fail|it\tbroke|3|2'
}

@test "tsv-cat --label puts escaped cells in front, also of an empty cell" {
	run -0 tsv-cat --label commit=a=b --label $'note=\\! x\ty' <(table n 1 '')
	assert_table 'commit|note|n' 'a=b|\\! x\ty|1' 'a=b|\\! x\ty|'
}

@test "tsv-cat refuses a label that is empty or taken" {
	for label in commit commit= =1; do
		run --separate-stderr tsv-cat --label $label <(table n 1)
		assert_trouble 'is not a name and a value'
	done
	run --separate-stderr tsv-cat --label N=2 <(table n 1)
	assert_trouble 'the input already has a column "N"'
}
