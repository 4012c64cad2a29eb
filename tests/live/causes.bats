# From real profiles of programs whose true behaviour is known, to the cause.
load ../helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$ROOT"/tests/live/slower/* .
}

need_perf() {
	need perf
	perf record -q -N -e cpu-clock -o probe.data true || lacking 'perf cannot record here'
}

# explain COMMAND [METRIC] leaves in output the first row for PASSES=1 against PASSES=4.
explain() {
	table 'metric|status|message|verdict' "${2:-cpu_s}|fail||regression" >comparison.tsv
	table 'variant|command|env.PASSES' "base|$1|1" "cand|$1|4" >jobs.tsv
	run -0 --separate-stderr job-explain --no-fail --dir why comparison.tsv <jobs.tsv
	output=$(tsv-where rank=1 <<<"$output")
}

# assert_cause FUNCTION FILE:LINE, as patterns
assert_cause() {
	assert_regex "$(cells verdict function source message)" "^regression\\|$1\\|$2\\|"
	xmllint --noout "$(cells flame_file)"
}

@test "an inlined function of a release build is named through make, and a stripped one is not" {
	need_perf
	cc -O2 -g app.c -o app
	printf 'run:\n\t./app\n' >Makefile
	explain make
	assert_cause second 'app.c:1[45]'
	strip app
	explain ./app
	assert_regex "$(cells status function message)" '^skip\|\|.*symbols'
}

@test "without perf, callgrind finds the line" {
	need valgrind
	mkdir bin
	ln -s /bin/false bin/perf
	sed -i 's/i < 300/i < 20/' app.c
	cc -O2 -g -fno-inline app.c -o app
	PATH=$PWD/bin:$PATH explain ./app
	assert_cause second 'app.c:1[45]'
	assert_regex "$(cells message)" 'callgrind counted instructions'
}

@test "an inlined function of Go is named, in a program and under go test" {
	need go
	need_perf
	mkdir module && mv app.go module && cd module
	printf 'module app\n' >go.mod
	printf 'package main\nimport "testing"\nfunc TestAll(t *testing.T) { main() }\n' >app_test.go
	go build -buildvcs=false
	explain ./app
	assert_cause main.second 'app.go:1[78]'
	explain 'go test -vet=off'
	assert_cause app.second 'app.go:1[78]'
}

@test "a method of Java is named" {
	need java javac jfr
	javac App.java
	explain 'java App'
	assert_cause App.second 'App.java:(9|10|11)'
}

@test "a function of JavaScript is named through npm, whose own profile is dropped" {
	need node npm
	echo '{"scripts": {"start": "node app.cjs"}}' >package.json
	explain 'npm --offline --no-update-notifier start'
	assert_cause second 'app.cjs:[78]'
	assert_equal "$(find why/profiles-1/base/1 -name '*.cpuprofile' | wc -l)" 1
}

@test "a method of .NET is named, and found in the sources" {
	need dotnet
	cp "$ROOT/tests/dotnet/scenes/Scenes.cs" .
	explain "dotnet $(dotnet_program scenes) cpu \$((PASSES * 80 - 80))"
	assert_cause Scenes.Render "Scenes.cs:$(grep -n 'static ulong Render' Scenes.cs | cut -d : -f 1)"
	run -1 grep -q Thread.Sleep why/flame-1.svg
}

@test "a regression in bytes gets a profile of allocations" {
	need dotnet
	explain "dotnet $(dotnet_program scenes) alloc \$((PASSES * 50))" allocated_bytes
	assert_regex "$(cells verdict message)" '^regression\|Scenes.Allocate +\+1[0-9]{2} MiB allocated'
}

@test "perf's recordings of .NET name the method" {
	need dotnet
	need_perf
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

@test "wall time without CPU time gets a profile of waits, or is called that" {
	need dotnet
	need_perf
	table 'case|metric|status|message|verdict|base|cand' {dotnet,native}'|wall_s|fail||regression|0.2|0.5' >comparison.tsv
	nap="dotnet $(dotnet_program scenes) nap"
	table 'case|variant|command' "dotnet|base|$nap 100" "dotnet|cand|$nap 400" 'native|base|sleep 0.1' \
		'native|cand|sleep 0.4' >jobs.tsv
	run -0 --separate-stderr job-explain --no-fail comparison.tsv <jobs.tsv
	assert_output --regexp 'Scenes.Nap +\+[0-9]+ ms waiting'
	assert_output --partial 'no profiler records the waits of native code; wall time rose without CPU time'
}
