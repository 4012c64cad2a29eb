load ../helpers

# emit STATUS [OPTION...] writes report.xml from standard input, and checks the exit status.
emit() {
	local status=0
	junit-emit "${@:2}" >report.xml 2>stderr || status=$?
	assert_equal "$status" "$1"
	xmllint --noout report.xml
}

assert_xpath() {
	assert_equal "$(xmllint --xpath "string($1)" report.xml)" "$2"
}

assert_xpath_has() {
	run xmllint --xpath "string($1)" report.xml
	assert_output --partial "$2"
}

every_status() {
	table 'name|status|message|wall_s' 'a|pass||1.23456' 'b|skip|not here|' 'c|fail|wrong|2' \
		'd|timeout|slow|3' 'e|error|lost|'
}

@test "junit-emit writes each status as JUnit has it" {
	emit 1 --title nightly < <(every_status)
	assert_xpath 'concat(//@tests, " ", //@failures, " ", //@errors, " ", //@skipped)' '5 2 1 1'
	assert_xpath '//testsuite[@name="nightly"]/@time' 6.235
	assert_xpath 'count(//testcase[@name="a"][@time="1.235"][not(*)])' 1
	assert_xpath '//testcase[@name="b"]/skipped/@message' 'not here'
	assert_xpath '//testcase[@name="b"]/skipped' 'not here'
	assert_xpath '//testcase[@name="c"]/failure/@message' wrong
	assert_xpath '//testcase[@name="d"]/failure/@type' timeout
	assert_xpath '//testcase[@name="e"]/error/@message' lost
}

@test "junit-emit writes each status as NUnit 2 has it" {
	emit 1 --format nunit2 < <(every_status)
	assert_xpath 'concat(//@total, " ", //@failures, " ", //@errors, " ", //@not-run)' '4 2 1 1'
	assert_equal "$(xmllint --xpath '//test-case/@result' report.xml | cut -d '"' -f 2 | xargs)" \
		'Success Ignored Failure Failure Error'
	assert_xpath '//test-case[@name="perfpipe.b"]/reason/message' 'not here'
	assert_xpath '/*/test-suite/@success' False
}

@test "junit-emit exits 0 when no row is bad, or under --no-fail" {
	emit 0 < <(every_status | head -n 3)
	emit 0 --no-fail < <(every_status)
	emit 2 --no-fail </dev/null
}

@test "junit-emit names cases by their labels, without the seed" {
	emit 1 < <(table 'benchmark|config|iteration|seed|status|message' 'a||1|77|fail|no')
	assert_xpath //testcase/@name 'a / iteration 1'
	assert_xpath_has //failure 'seed: 77'
}

@test "junit-emit keeps names apart that a reader would take for one" {
	long=$(printf '%0300d' 0)
	emit 0 < <(table 'name|status|message' 'a b|pass|' 'a b #2|pass|' 'a  b|pass|' 'a\tb|pass|' \
		$'\xfe|pass|' $'\xff|pass|' "${long}1$long|pass|" "${long}2$long|pass|" '|pass|')
	assert_equal "$(xmllint --xpath '//testcase/@name' report.xml | sort -u | wc -l)" 9
	assert_xpath '//testcase[3]/@name' 'a b #3'
	assert_xpath 'count(//testcase[string-length(@name) > 250 or @name = ""])' 0
}

@test "junit-emit puts the dump and the logs in the failure's text" {
	table 'name|status|message|command|stdout|stderr|dump' \
		'a|timeout|slow|./run|started|warning|at Lock.Enter\nat Main' >in.tsv
	text=$'slow\n\ncommand: ./run\n\n--- dump ---\nat Lock.Enter\nat Main\n\n--- stderr ---\nwarning'
	emit 1 in.tsv
	assert_xpath_has //failure "$text"
	emit 1 --format nunit2 in.tsv
	assert_xpath_has //stack-trace "$text"
}

@test "junit-emit gives the figures of a comparison" {
	emit 1 < <(tsv-diff <(table 'name|time_ms' 'a|10') <(table 'name|time_ms' 'a|15'))
	assert_xpath //testcase/@name 'a / time_ms'
	assert_xpath_has //failure/@message 'regression: up 50% from 10 ms to 15 ms'
	assert_xpath_has //failure $'base: 10\ncand: 15\ndelta: 5\npct: 50'
}

@test "junit-emit keeps markup and emoji as text, and drops colour" {
	emit 1 < <(printf 'name\tstatus\tmessage\n<a>\tfail\t\e[31m]]> &"😀\e[0m \0 \xf0\x9f\n')
	assert_xpath //testcase/@name '<a>'
	assert_xpath_has //failure/@message ']]> &"😀 ␀ �'
}

@test "junit-emit keeps the head and tail of a flood, and the dump beside it" {
	emit 1 < <(
		printf 'status\tmessage\tstdout\tdump\nfail\tloud\tfirst'
		yes 😀 | tr -d '\n' | head -c 4000000
		printf 'last\tat Main\n'
	)
	for part in first last 'at Main' '😀 [... cut ...] 😀'; do
		assert_xpath_has //failure "$part"
	done
	(($(wc -c <report.xml) < 70000))
}

@test "junit-emit shortens all failures alike to fit a service's limit" {
	emit 1 < <(awk 'BEGIN { print "name\tstatus\tmessage\tstdout"
		for (i = 0; i < 4000; i++) text = text "\"&\"&"
		for (i = 1; i <= 400; i++) print i "\tfail\twrong\t" text "end" }')
	(($(wc -c <report.xml) < 7000000))
	assert_xpath 'count(//failure[contains(., "end")][@message="wrong"])' 400
}

@test "junit-emit leaves out good rows before bad ones, and says so" {
	awk 'BEGIN { print "name\tstatus\tmessage"
		for (i = 0; i < 200; i++) name = name "\""
		for (i = 1; i <= 30000; i++) print i name "\tpass\t"
		print "late\tfail\twrong" }' >in.tsv
	emit 1 in.tsv
	(($(wc -c <report.xml) < 30000000))
	assert_xpath '//testcase[@name="late"]/failure/@message' wrong
	assert_xpath_has '//testcase[last()]/skipped/@message' '0 of them bad'
}

@test "junit-emit reports a failure line after the rows before it" {
	emit 2 < <(every_status | head -n 2 && echo '\! step: disk <full>')
	assert_xpath 'concat(//@tests, " ", //@errors)' '2 1'
	assert_xpath '//testcase[@name="pipeline"]/error' 'step: disk <full>'
}

@test "junit-emit reports its own trouble in either format" {
	touch empty.tsv
	table 'a|b' '1|2' >plain.tsv
	table 'status|message' 'passed|' >word.tsv
	table 'status|message' pass >short.tsv
	for case in 'empty.tsv empty' 'missing.tsv No such file' 'plain.tsv status' \
		'word.tsv "passed"' 'short.tsv short.tsv:2' '--colour colour'; do
		emit 2 "${case%% *}"
		assert_xpath_has //error/@message "${case#* }"
		emit 2 --format nunit2 "${case%% *}"
		assert_xpath_has '//test-case[@result="Error"]//message' "${case#* }"
	done
}

@test "junit-emit reports a bad option in the format that a later option asks for" {
	emit 2 --colour --format nunit2
	assert_xpath_has '//test-case[@result="Error"]//message' colour
	emit 2 --colour --format=nunit2
	assert_xpath_has '//test-case[@result="Error"]//message' colour
}

@test "junit-emit does not pass a run in which nothing ran" {
	emit 1 < <(table 'status|message')
	assert_xpath //error/@message 'nothing ran: the input has no rows'
	emit 1 < <(table 'status|message' 'skip|later')
	assert_xpath //error/@message 'nothing ran: every row was skipped'
	emit 0 < <(table 'status|message|verdict' 'skip|noisy|inconclusive')
}

@test "junit-emit takes a status without a message, if its words are ours" {
	emit 1 < <(table 'name|status|wall_s' 'a|pass|1' 'b|timeout|9')
	assert_xpath '//testcase[@name="b"]/failure' $'timeout\n\nwall_s: 9'
	emit 2 < <(table 'url|status' '/a|404')
	assert_xpath_has //error/@message '"404" is not pass'
}

@test "junit-emit gives a gate's rounds, but not its pairs or traits" {
	emit 1 < <(table 'metric|status|message|verdict|note|traits|rounds|pairs' \
		'n|fail|up; proven|regression|proven|n=higher|2|1:2 1:3')
	assert_xpath //failure $'regression: up; proven\n\nverdict: regression\nrounds: 2'
}

@test "junit-emit names a change in a history by its commit, and refuses a damaged comparison" {
	emit 1 < <(table 'name|metric|commit|status|message|verdict|before|after' 'a|n|c7|fail|up|regression|1|2')
	assert_xpath //testcase/@name 'a / n / c7'
	emit 2 < <(table 'metric|status|message|verdict' 'n|pass||fine')
	assert_xpath_has //error/@message '"fine" is not a verdict'
}

@test "junit-emit does not let characters beyond ASCII swell past the size that it counts" {
	emit 1 < <(table 'name|status|message' 'é😀|fail|é😀')
	run -1 grep '&#x' report.xml
}

@test "junit-emit fails on a full disk" {
	every_status >in.tsv
	pipeline 'junit-emit in.tsv >/dev/full'
	assert_failure 2
	assert_stderr_has 'No space left'
}
