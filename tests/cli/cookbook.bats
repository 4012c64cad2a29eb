# The Makefile that perfpipe-gating(7) offers. Its other recipes are in tests/live.
load ../helpers

# suite BASE CAND writes a suite of those two commands.
suite() {
	printf 'variants:\n  base: {command: "%s"}\n  cand: {command: "%s"}\n' "$1" "$2" >suite.yaml
}

@test "the Makefile passes, under -j, when nothing got worse" {
	cp "$SAMPLES/gate.mk" Makefile
	suite 'sleep 0.1; echo done' 'echo done'
	run -0 make -j 4
	assert grep -q '<testcase' perf.xml
	assert grep -q Passed perf.md perf.html
}

@test "the Makefile writes its reports on a failure, and is still red on a second run" {
	cp "$SAMPLES/gate.mk" Makefile
	suite true false
	run -2 make -j 4
	assert grep -q '<failure' perf.xml
	run -2 make -j 4
	refute_output --partial job-matrix
	assert_output --partial 'the candidate failed'
}

@test "the Makefile keeps nothing from a pipeline whose first step failed" {
	cp "$SAMPLES/gate.mk" Makefile
	echo 'benchmrks: {}' >suite.yaml
	run -2 make -j 4
	assert_output --partial benchmrks
	assert [ ! -e diff.tsv ]
	run -2 make -j 4
}

@test "every shell block in the README and the manual is valid sh" {
	for page in "$ROOT/README.md" "$ROOT"/man/*.md; do
		run -0 sh -n < <(sed -n '/^```sh$/,/^```$/ { /^```/d; p; }' "$page")
	done
}
