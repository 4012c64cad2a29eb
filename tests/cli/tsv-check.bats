load ../helpers

job_table() {
	table 'name|iteration|command' 'a|1|true' 'a|2|true' 'b|1|true'
}

@test "tsv-check makes a row for each row and condition" {
	run -1 tsv-check 'n>1' name=a <(table 'name|n' 'a|2' 'b|3')
	assert_table 'row|check|status|message|name|n' '1|n>1|pass||a|2' '1|name=a|pass||a|2' \
		'2|n>1|pass||b|3' '2|name=a|fail|expected name=a, but name is "b"|b|3'
}

@test "tsv-check exits 0 when all holds, or with --no-fail" {
	run -0 tsv-check 'n>1' <(table n 2)
	run -0 tsv-check --no-fail 'n>2' <(table n 2)
	assert_cells status fail
}

@test "tsv-check fails an empty cell, whatever the operator" {
	run -1 tsv-check 'a!=1' 'a!~x' 'a<1' 'a=' <(table 'a|b' '|')
	assert_cells status fail fail fail pass
	assert_output --partial 'expected a!=1, but a is empty'
}

@test "tsv-check fails when there is nothing to check" {
	run -1 --separate-stderr tsv-check 'n>1' <(table n)
	assert_table 'row|check|status|message|n'
	assert_stderr_has 'nothing ran'
}

@test "tsv-check compares two columns, and --key names the rows" {
	run -1 tsv-check --key log 'saved>=loaded' <(table 'loaded|saved|log' '755|8|x')
	assert_table 'log|check|status|message|loaded|saved' \
		'x|saved>=loaded|fail|expected saved>=loaded, but saved is 8 and loaded is 755|755|8'
}

@test "tsv-check keeps labels and passes on rows that did not pass" {
	run -1 tsv-check 'wall_s<9' 'wall_s>0' <(tsv-where benchmark=render "$SAMPLES/results.tsv")
	assert_cells 'variant check status message' 'base|wall_s<9|pass|' 'base|wall_s>0|pass|' \
		'cand||timeout|no exit after 10s'
}

@test "tsv-check numbers a name that is taken" {
	table 'n|message' '2|hello' >in.tsv
	pipeline "tsv-check 'n>1' in.tsv | tsv-check 'n<3'"
	assert_table 'row|check|check_2|status|message|n|message_2' '1|n>1|n<3|pass||2|hello'
}

@test "tsv-check --jobs passes complete results through" {
	table 'iteration|name|status|message|n' '2|a|pass||1' '1|a|skip|why|' '1|b|pass||2' >results.tsv
	run -0 tsv-check --jobs <(job_table) results.tsv
	assert_output "$(cat results.tsv)"
}

@test "tsv-check --jobs turns lost shards into errors" {
	table 'name|iteration|status|message|n' 'a|2|pass||7' >1.tsv
	: >2.tsv
	run -1 --separate-stderr tsv-check --jobs <(job_table) 1.tsv 2.tsv 3.tsv
	assert_table 'name|iteration|status|message|n' 'a|2|pass||7' \
		'a|1|error|the job has no result|' 'b|1|error|the job has no result|'
	assert_stderr_has '3.tsv: the file is missing or empty'
}

@test "tsv-check --jobs reports every job when nothing came back" {
	run -1 tsv-check --jobs <(job_table) </dev/null
	assert_cells 'name status' 'a|error' 'a|error' 'b|error'
}

@test "tsv-check --jobs counts jobs that share their labels" {
	run -1 tsv-check --jobs <(table 'name|command' 'a|x' 'a|y') <(table 'name|status|message' 'a|pass|')
	assert_cells status pass error
}

@test "tsv-check --jobs refuses results without the jobs' labels" {
	run --separate-stderr tsv-check --jobs <(job_table) <(table 'name|status|message' 'a|pass|')
	assert_trouble 'no column "iteration"'
}

@test "tsv-check checks the figures of a comparison that is undecided" {
	head='name|status|message|verdict|pct'
	run -1 tsv-check 'pct<10' < <(table "$head" 'a|skip||inconclusive|18' 'b|skip||inconclusive|7' 'c|skip||new|')
	assert_cells 'name check status' 'a|pct<10|fail' 'b||skip' 'c||skip'
	run -0 tsv-check 'pct<10' < <(table "$head" 'b|skip||inconclusive|7')
	run -1 tsv-check 'pct<10' < <(table "$head" 'c|skip||new|')
}

@test "tsv-check refuses a mistyped condition that could not fail" {
	table 'reason|n' 'Induced|9' >in.tsv
	for condition in 'reason!="Induced"' 'reason!==Induced' 'reason!=Induced && n<5' "reason!~'Induced'"; do
		run --separate-stderr tsv-check "$condition" in.tsv
		assert_trouble 'would pass every row'
	done
}
