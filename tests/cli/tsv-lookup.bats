load ../helpers

@test "tsv-lookup adds the match of every key column, and keeps every row" {
	table 'os|budget_ms|name|owner' 'x|5|a|t\tu' '|6|a|' 'x|5|a|t\tu' 'ax|7||v' >budgets.tsv
	run -0 tsv-lookup --key name,os budgets.tsv <(table 'name|os|status|message' 'a|x|pass|' 'a||fail|no' 'b|x|error|gone')
	assert_table 'name|os|status|message|budget_ms|owner' 'a|x|pass||5|t\tu' 'a||fail|no|6|' 'b|x|error|gone||'
}

@test "tsv-lookup takes only what passed from result rows, and loses no failure" {
	table 'name|status|message|n' 'a|pass||1' 'b|skip||2' >base.tsv
	run -0 tsv-lookup --key name --prefix base_ base.tsv base.tsv
	assert_table 'name|status|message|n|base_n' 'a|pass||1|1' 'b|skip||2|'
	table 'c|timeout|slow|' >>base.tsv
	run --separate-stderr tsv-lookup --key name base.tsv <(table name a)
	assert_trouble 'base.tsv:4: a row with the status timeout'
}

@test "tsv-lookup finds each of many keys, and none in an empty table" {
	{ table 'n|twice' && seq 1 2 30000 | awk '{ print $1 "\t" 2 * $1 }'; } >odd.tsv
	{ echo n && seq 30000; } | tsv-lookup --key n odd.tsv |
		cmp - <(table 'n|twice' && seq 30000 | awk '{ print $1 "\t" ($1 % 2 ? 2 * $1 : "") }')
	run -0 tsv-lookup --key n <(table 'n|a|b') <(table n 1)
	assert_table 'n|a|b' '1||'
}

@test "tsv-lookup refuses what is ambiguous" {
	table 'name|n' 'a|1' 'a|2' >twice.tsv
	run --separate-stderr tsv-lookup --key name twice.tsv <(table name a)
	assert_trouble 'twice.tsv:3: name: "a" has an earlier row with the same key'
	run --separate-stderr tsv-lookup --key name twice.tsv twice.tsv
	assert_trouble 'both tables have a column "n"'
	run --separate-stderr tsv-lookup --key name twice.tsv <(table other a)
	assert_trouble 'no column "name"'
	run --separate-stderr tsv-lookup --key name,n twice.tsv twice.tsv
	assert_trouble 'no column to add'
	run --separate-stderr tsv-lookup twice.tsv twice.tsv
	assert_trouble 'give --key'
	run --separate-stderr tsv-lookup --key name - <twice.tsv
	assert_trouble 'only one of'
}

@test "tsv-lookup passes on a failure in its table" {
	run -2 --separate-stderr tsv-lookup --key name <(table 'name|n' '\! step: broke') <(table name a)
	assert_output '\! step: broke'
}

@test "tsv-lookup matches a key that has blanks around it" {
	run -0 tsv-lookup --key a,b <(table 'a|b|n' ' x |y|1' 'x y||2') <(table 'a|b' 'x|y ' 'x y|' 'xy|')
	assert_table 'a|b|n' 'x|y |1' 'x y||2' 'xy||'
}
