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
