# The cookbook's recipes as they are printed, with our programs in place of the reader's.
load ../helpers
load ../cookbook

# Makes `dotnet app.dll` run the workload with these arguments.
app_is() {
	need dotnet
	mkdir bin
	printf '#!/bin/sh\nexec %s %s %s\n' "$(command -v dotnet)" "$(dotnet_program workload)" "$*" >bin/dotnet
	chmod +x bin/dotnet
	PATH=$PWD/bin:$PATH
}

@test "comparing two runtimes finds the one with the larger heap" {
	need dotnet
	workload="dotnet $(dotnet_program workload)"
	recipe 'COMPARE TWO RUNTIMES' | sed -e 's/\^done/^gen0/' -e 's|app/orders[^}]*|alloc_mb=100 settle_ms=0|' \
		-e "s|/opt/dotnet-old/dotnet|$workload live_mb=2|" -e "s|/opt/dotnet-new/dotnet|$workload live_mb=60|" >runtimes.yaml
	DOTNET_GCgen0size=400000 DOTNET_GCGen0MaxBudget=400000 pipeline "$(recipe 'COMPARE TWO RUNTIMES' 2)"
	assert_failure 1
	assert_line --regexp '^orders +cand +heap_peak_bytes +regression'
}

@test "a hang that is repeated shows its last events" {
	app_is alloc_mb=100 hang=1
	pipeline "$(recipe 'DEBUG A HANG' 2 | sed 's/--iterations 200/--iterations 1/; s/30s/4s/')"
	assert_failure 1
	assert_line --regexp 'Microsoft-Windows-DotNETRuntime.*timeout'
}

@test "one command records what perfcollect did" {
	need perf
	app_is alloc_mb=300 spin_us=2000 settle_ms=0
	pipeline "$(recipe perfcollect 2)"
	assert_success
	assert grep -q Fibonacci app.svg
}

@test "the Mono stress pipeline tolerates and skips what the old runner did" {
	need mono mcs xmllint
	mkdir -p benchmarks tests/stress
	mcs -out:tests/stress/stress.exe "$DATA/launch/Stress.cs"
	for name in passes msbiology ironjs-v8; do
		sed "s/passes/$name/" "$DATA/launch/passes.benchmark" >"benchmarks/$name.benchmark"
	done
	pipeline "$(recipe 'The Mono stress runner')"
	assert_success
	run -0 xmllint --xpath 'concat(//test-results/@total, " ", //test-results/@ignored)' TestResult.xml
	assert_output '2 1'
}

@test "the GitLab job gates a merge request that breaks the benchmark" {
	need git
	recipe 'A MAKEFILE THAT REMEMBERS' >Makefile
	echo '{iterations: 1, command: ./app, variants: {base: {cwd: base}, cand: {cwd: .}}}' >suite.yaml
	git init --quiet .
	for status in 0 3; do
		printf '#!/bin/sh\nprintf "#!/bin/sh\\nexit %s\\n" >app && chmod +x app\n' $status >build.sh
		chmod +x build.sh
		git add .
		git -c user.name=test -c user.email=test@example.invalid commit --quiet --message "exit $status"
	done
	# The first two lines install perfpipe.
	CI_MERGE_REQUEST_DIFF_BASE_SHA=HEAD~1 pipeline "set -e; $(recipe GitLab | sed -n 's/^    - //p' | tail -n +3)"
	assert_failure 2
	assert grep -q 'the candidate failed: exited with status 3' perf.xml
}
