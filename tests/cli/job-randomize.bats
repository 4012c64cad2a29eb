# shellcheck disable=SC2016  # the dollars belong to the jobs
load ../helpers

# picks TEMPLATE prints every distinct result of many seeds.
picks() {
	printf 'command\n%s\n' "$1" | job-randomize --seed 1 --repeat 400 | tail -n +2 | cut -f 2 |
		LC_ALL=C sort -u | paste -sd ' '
}

@test "job-randomize picks every alternative and every number, and nothing else" {
	assert_equal "$(picks '@{a|b|c}')" 'a b c'
	assert_equal "$(picks '@{|no}gc')" 'gc nogc'
	assert_equal "$(picks '@{-1..2}')" '-1 0 1 2'
	assert_equal "$(picks '@{7..7}')" 7
}

@test "job-randomize picks for each placeholder by itself" {
	assert_equal "$(picks '@{a|b}@{a|b}')" 'aa ab ba bb'
}

@test "job-randomize nests placeholders" {
	assert_equal "$(picks '@{x|y@{|=@{1..2}}}')" 'x y y=1 y=2'
	assert_equal "$(picks '@{@{1|3}..3}')" '1 2 3'
}

@test "job-randomize leaves other text alone" {
	assert_equal "$(picks 'a@b|${c}@@{1}}')" 'a@b|${c}@{1}}'
	assert_equal "$(picks '@{${A:-x|y}|@@{z}}')" '${A:-x|y} @{z}'
}

@test "job-randomize spreads its picks evenly" {
	run -0 job-randomize --seed 1 --repeat 9000 <(table command '@{0..2}')
	assert_equal "$(cells command | sort | uniq -c | awk '$1 > 2800 && $1 < 3200' | wc -l)" 3
}

@test "job-randomize fills only command and env, and adds the seed as a label" {
	run -0 job-randomize --seed 5 <(table 'name|command|expect|env.A' '@{1..1}|@{2..2}|@{3..3}|@{4..4}')
	assert_table 'name|seed|command|expect|env.A' '@{1..1}|5|2|@{3..3}|4'
}

@test "job-randomize gives a seed the same picks in every release" {
	run -0 job-randomize --seed 2024 <(printf 'name\tcommand\na\t@{0..999999} @{a|b|c|d|e|f}\n')
	assert_cells command '441578 d'
}

@test "job-randomize gives variants the same picks, and other cases their own" {
	run -0 job-randomize --seed 1 <(table 'variant|iteration|command' 'base|1|@{0..999999}' \
		'cand|1|@{5..5} @{0..999999}' 'base|2|@{0..999999}')
	mapfile -t commands < <(cells command)
	assert_equal "${commands[1]}" "5 ${commands[0]}"
	assert_not_equal "${commands[2]}" "${commands[0]}"
}

@test "job-randomize replays one job from its seed, without the others" {
	table 'name|command' 'a|@{0..999999}' 'b|@{0..999999}' >jobs.tsv
	run -0 job-randomize --repeat 3 jobs.tsv
	assert_cells name a b a b a b
	last=${lines[-1]}
	run -0 job-randomize --seed "$(cut -f 2 <<<"$last")" <(tsv-where name=b jobs.tsv)
	assert_line -n 1 "$last"
}

@test "job-randomize draws a new seed for each run" {
	table command x >jobs.tsv
	assert_not_equal "$(job-randomize jobs.tsv)" "$(job-randomize jobs.tsv)"
}

@test "job-randomize names a bad placeholder, even in an alternative that it does not pick" {
	deep=$(printf '@{a|%.0s' {1..40})$(printf '}%.0s' {1..40})
	for case in '@{a|b no closing }' 'HEAD@{1} write @@{' '@{2..1} low end above' \
		'@{0.5..1} whole numbers' '@{0..9223372036854775808} whole numbers' \
		'@{a|b|c|d|@{x}} is neither' "$deep deeper than the limit"; do
		run --separate-stderr job-randomize --seed 1 <<<$'command\n'"${case%% *}"
		assert_trouble "${case#* }"
		assert_stderr_has 'stdin:2: command: '
	done
}

@test "job-randomize refuses jobs that have a seed, and rows that are not jobs" {
	run --separate-stderr job-randomize <(table 'seed|command' '1|x')
	assert_trouble 'have a seed already'
	run --separate-stderr job-randomize <(table 'a|b' '1|2')
	assert_trouble command
}
