# On stored events and tests/mock-runtime. tests/live/diagnose.bats has a real service.
# shellcheck disable=SC2154  # bats sets $stderr
load ../helpers
load ../service

teardown() {
	stop_service
}

# runtime MODE starts the mock, with a trace of requests but of no waits.
runtime() {
	zstd -qdc "$SAMPLES/service.nettrace.zst" >whole
	TMPDIR=$PWD "$ROOT/tests/mock-runtime" "$1" whole >requests 3>&- &
	service=$!
	await grep -q ready requests
}

@test "a stored trace gives sentences, findings and a page, and none of them has a secret" {
	zstd -dc "$SAMPLES/waits.tsv.zst" | grep -c hunter2
	run --separate-stderr perfpipe diagnose --out out "$SAMPLES/waits.tsv.zst"
	assert_failure 1
	assert_line --index 0 --regexp '^await +DeskController.TakePrinter, '
	assert_equal "$stderr" ''
	assert_equal "$(echo out/*)" 'out/findings.tsv out/report.html'
	assert_equal "$(sed -n 2p out/findings.tsv | cut -f 1,2,4)" "$(table 'await|fail|DeskController.TakePrinter')"
	for text in '<small>await 9' 'GET /api/healthy/{name}' 'class="span call"' 'title&gt;Running' 'title&gt;Waiting'; do
		grep -qF "$text" out/report.html || fail "the page lacks $text"
	done
	refute_output --partial hunter2
	run -1 grep -r hunter2 out
	run -0 perfpipe diagnose --no-fail --out out "$SAMPLES/waits.tsv.zst"
}

@test "healthy requests give one pass row" {
	zstd -dc "$SAMPLES/waits.tsv.zst" | grep -v 'RequestStart.*/\(print\|call\|delay\)' >healthy.tsv
	run -0 perfpipe diagnose --out out healthy.tsv
	assert_line --index 0 --partial 'Nothing found in 3 requests'
	output=$(<out/findings.tsv) assert_cells 'finding status' 'none|pass'
}

@test "--dry-run prints a script that makes the same files" {
	run -1 perfpipe diagnose --out real "$SAMPLES/waits.tsv.zst"
	perfpipe diagnose --dry-run --out pasted "$SAMPLES/waits.tsv.zst" >script
	[[ ! -e pasted ]]
	sh -e script 2>/dev/null
	diff -r -x .gitignore real pasted
}

@test "a route's text stays text in the page" {
	zstd -dc "$SAMPLES/waits.tsv.zst" | sed 's/"method":"GET"/"method":"<b>"/; s/TakePrinter/<i>Take/g' >odd.tsv
	run -1 perfpipe diagnose --out out odd.tsv
	grep -qF '&lt;b&gt; /api/print' out/report.html
	run -1 grep -E '<b> /|<i>Take' out/report.html
}

@test "a process that is not .NET, or a file that is no trace, is an error that replaces the last findings" {
	run -1 perfpipe diagnose --out out "$SAMPLES/waits.tsv.zst"
	for target in 1 "$SAMPLES/history.tsv"; do
		run -2 perfpipe diagnose --out out "$target"
		assert_output --partial 'Nothing could be judged'
		output=$(<out/findings.tsv) assert_cells 'finding status' 'unjudged|error'
	done
	run --separate-stderr perfpipe diagnose "$SAMPLES/waits.tsv.zst" -- true
	assert_trouble 'are for a process'
}

@test "a load that fails is trouble, and the findings say so; its output is not the summary's" {
	runtime normal
	run --separate-stderr perfpipe diagnose --out out "$service" -- 'echo loading; false'
	assert_failure 2
	assert_line --regexp '^unjudged +The load or the recording failed'
	refute_output --partial loading
	cmp whole out/trace.nettrace
}

@test "a process that ends midway, or a cut trace, is not judged whole" {
	runtime ends
	run -1 perfpipe diagnose --out out "$service"
	assert_line --regexp '^unjudged +The process ended'
	head -c $(($(wc -c <whole) - 100)) whole >out/trace.nettrace
	run -1 perfpipe diagnose --out out out/trace.nettrace
	assert_line --regexp '^unjudged +The trace is cut'
}
