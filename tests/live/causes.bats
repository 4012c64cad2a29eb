# From real recordings of tests/dotnet/scenes, whose true behaviour is known, to the cause.
load ../helpers
load ../cookbook

@test "a red gate leads to a comment that names the method, and to a flame graph" {
	need dotnet xmllint
	cat >suite.yaml <<-END
		benchmarks:
		  three steps:
		    command: dotnet $(dotnet_program scenes) cpu \$EXTRA
		variants:
		  base: {env: {EXTRA: 0}}
		  cand: {env: {EXTRA: 250}}
	END
	pipeline "$(recipe 'FROM A RED GATE TO A COMMENT')"
	assert_failure 1
	run -0 cat comment.md
	assert_output --regexp 'Scenes.Render \\?\+[0-9]+%; called from Scenes.Compute'
	assert_output --partial '(<./why/three steps/change.svg>)'
	xmllint --noout 'why/three steps/change.svg'
	assert grep -q Scenes.Render 'why/three steps/change.svg'
	run -1 grep -q 'Thread.Sleep' 'why/three steps/change.svg'
}

@test "perf's recordings name the same method" {
	need dotnet perf
	perf record -q -N -e cpu-clock -o probe.data true || lacking 'perf cannot record here'
	for extra in 0 100; do
		launch-with-timeout --quiet --trace perf --dir "$extra" 2m dotnet "$(dotnet_program scenes)" cpu "$extra" >/dev/null
	done
	run -1 --separate-stderr stack-diff 0 100
	assert_regex "$(cells function | head -n 1)" 'Scenes::Render$'
}

@test "the lock with the longest wait comes first, not the one with the most waits" {
	need dotnet
	run -0 --separate-stderr launch-with-timeout --trace contention --dir out 2m dotnet "$(dotnet_program scenes)" locks
	run -0 stack-fold --event LockWait --hide '^System\.' --by function "$(cells trace_file)"
	assert_equal "$(cells function | head -n 2 | xargs)" 'Scenes.WaitLong Scenes.WaitOften'
}
