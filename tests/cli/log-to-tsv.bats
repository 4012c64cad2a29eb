load ../helpers

@test "log-to-tsv makes a row for each match, with columns in the pattern's order" {
	run -0 log-to-tsv '(?<key>[a-z])=(\+)?(?<amount>\d+)(?<unit>ms)?' <<<$'noise\nx=1ms y=+2'
	assert_table 'key|amount|unit' 'x|1|ms' 'y|2|'
}

@test "log-to-tsv lets alternatives share a column" {
	run -0 log-to-tsv 'took (?<ms>\d+)|(?<ms>\d+) ms' <<<$'took 1\n2 ms'
	assert_table ms 1 2
}

@test "log-to-tsv carries each context to later lines, but not to the next file" {
	printf '%s\n' 'suite A' 'case 1' n=10 'case 2' n=20 >first.log
	echo n=30 >second.log
	run -0 log-to-tsv --locate --context 'suite (?<suite>\w)' --context 'case (?<case>\d)' \
		'n=(?<n>\d+)' first.log second.log
	assert_table 'file|line|suite|case|n' 'first.log|3|A|1|10' 'first.log|5|A|2|20' 'second.log|1|||30'
}

@test "log-to-tsv copes with a BOM, CRLF, CR, colour codes and invalid UTF-8" {
	printf '\xef\xbb\xbfv=1\r\n50%%\rv=\e[32m2\e[0m\nv=\xff\xce\xbc3' >in.log
	run -0 log-to-tsv '^v=(?<v>\S+)$' in.log
	assert_table v 1 2 $'\xef\xbf\xbd\xce\xbc3'
}

@test "log-to-tsv makes no row of an empty match" {
	run -0 log-to-tsv '(?<n>\d*)' <<<'a12b'
	assert_table n 12
}

@test "a log without the expected line ends red in tsv-check" {
	pipeline "echo nothing | log-to-tsv 'Saved (?<saved>\d+)' | tsv-check 'saved>0'"
	assert_failure 1
}

@test "log-to-tsv stops a pattern that backtracks too much" {
	printf 'fine\n%060d!b\n' 0 >in.log
	run --separate-stderr log-to-tsv '^(?<n>(0+)+)b' in.log
	assert_trouble 'in.log:2: the pattern'
}

@test "log-to-tsv stops a search that starts over at each byte of a long line" {
	printf '%01000000d=x=1\n' 0 >in.log
	run --separate-stderr log-to-tsv '(?<n>(?:0|1)+)=\d' in.log
	assert_trouble 'in.log:1: the pattern'
}

@test "log-to-tsv refuses an empty log, even among others, unless it may be empty" {
	echo 'all is well' >quiet.log
	printf ' \n\n' >blank.log
	run --separate-stderr log-to-tsv 'error (?<code>\d+)' quiet.log blank.log
	assert_trouble 'blank.log: the log is empty'
	run -0 log-to-tsv --empty-ok 'error (?<code>\d+)' quiet.log blank.log /dev/null
	assert_table code
}

@test "log-to-tsv refuses a pattern without a named group" {
	run --separate-stderr log-to-tsv 'Saved (\d+)' /dev/null
	assert_trouble 'no named group'
}

@test "log-to-tsv passes on a failure line" {
	run -2 --separate-stderr log-to-tsv '(?<n>\d)' <<<$'1\n\\! upstream: error 5'
	assert_table n 1 '\! upstream: error 5'
}
