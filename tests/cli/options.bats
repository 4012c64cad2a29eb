load ../helpers

@test "options take their value in every usual spelling, before or after operands" {
	table n 1 2 >in.tsv
	for words in '-n 1 n in.tsv' '-n1 n in.tsv' '--rows 1 n in.tsv' 'n in.tsv --rows=1' '-n 1 -- n in.tsv'; do
		pipeline "tsv-top $words"
		assert_table n 2
	done
}

@test "a mistake in the options is named" {
	while IFS='|' read -r words message; do
		pipeline "tsv-top $words </dev/null"
		assert_trouble "$message"
	done <<-'END'
		--nope n|unknown option --nope; see tsv-top --help
		-x n|unknown option -x
		--row 1 n|unknown option --row (is it --rows?)
		n --rows|--rows needs a value
		--smallest=1 n|--smallest takes no value
		-n 1 -n 2 n|--rows is given twice
		-n ten n|--rows: "ten" is not a whole number from 1 to
		|missing operand: expected COLUMN
	END
}

@test "a wrong choice lists the right ones" {
	run -2 tsv-table --color pink
	assert_output --partial '--color: "pink" is not auto, always or never'
}
