# shellcheck disable=SC2016  # the dollars belong to the jobs
load ../helpers

# import ARGUMENT... leaves the suite's jobs in $output, and the importer's notes in $notes.
import() {
	suite-import "$@" >suite.yaml 2>notes
	notes=$(cut -d : -f 3- notes)
	run -0 job-matrix suite.yaml
}

keep() {
	output=$(tsv-where "$@" <<<"$output")
}

benchfile() {
	printf '%s\n' 'coreclrs: {a: {self_contained: true}}' "$@" >bench.yaml
}

@test "suite-import converts a benchfile's numbers to hex, and its names to the runtime's case" {
	import "$DATA/suites/benchfile.yaml"
	keep benchmark=churn iteration=1
	assert_cells 'config variant env.COMPlus_gcConcurrent env.COMPlus_GCgen0size
		env.COMPlus_GCHeapHardLimit env.COMPlus_GCHeapAffinitizeRanges
		env.COMPlus_GCHeapCount env.COMPlus_TieredCompilation' \
		'small|old|0|1400000||1,3,10-12||' 'small|new|0|1400000||1,3,10-12||0' \
		'large|old|0||40000000|||' 'large|new|0||40000000||10|0'
}

@test "suite-import runs a benchfile's program under corerun, with the scripts' defaults" {
	mkdir sub
	cp "$DATA/suites/benchfile.yaml" sub
	import sub/benchfile.yaml
	keep benchmark=churn config=small variant=old iteration=2
	assert_cells 'env.CORE_ROOT timeout min_time trace expect' 'sub/old root|120|10|gc-verbose|=== STATS ==='
	assert_cells command "'sub/old root/corerun' sub/bin/GCPerfSim.dll -tc 2 -tagb 10 -tlgb 0.5 \
-sohsi 50 -lohar 0 -pohar 0 -lohsi 0 -pohsi 0 -sohsr 100-4000 -lohsr 102400-204800 \
-pohsr 100-204800 -sohpi 0 -lohpi 0 -sohfi 0 -lohfi 0 -pohfi 0 -allocType reference -testKind time"
}

@test "suite-import keeps a benchmark's own program, limits and configs" {
	import "$DATA/suites/benchfile.yaml"
	keep benchmark=serve variant=new
	assert_cells 'config iteration command min_time expect' \
		"small|1|/opt/new/corerun /srv/server.dll --port 80 '\$(id)'|0.5|"
}

@test "suite-import names each setting that it drops" {
	import "$DATA/suites/benchfile.yaml"
	assert_equal "$(cut -d : -f 1,2 <<<"$notes" | sort -n | xargs)" \
		'2: vary 8: commit_hash 14: max_trace_size_gb 25: memory_load'
}

@test "suite-import makes a benchmark for each of several executables" {
	benchfile 'test_executables: {x: /x.dll, y: /y.dll}' 'benchmarks: {b: {arguments: go}}'
	import bench.yaml
	assert_cells 'benchmark command timeout trace' 'b.x|/x.dll go|90|gc' 'b.y|/y.dll go|90|gc'
	import --executable sim.dll bench.yaml
	assert_cells 'benchmark command' 'b|sim.dll go'
}

@test "suite-import refuses a benchfile number that could be misread" {
	for value in 16MB 1e6 010 -1 1.5; do
		benchfile "common_config: {complus_gcgen0size: $value}" 'benchmarks: {b: {}}'
		run --separate-stderr suite-import bench.yaml
		assert_trouble "bench.yaml:2: complus_gcgen0size: \"$value\" is not a whole number"
		assert_equal "${#lines[@]}" 1
	done
}

@test "suite-import passes GC.Infrastructure's values as they stand, in its order of precedence" {
	import --executable sim.dll "$DATA/suites/gc-infrastructure.yaml"
	assert_cells 'benchmark variant env.DOTNET_gcServer env.DOTNET_GCHeapCount env.DOTNET_GCgen0size' \
		'plain|baseline|1|12|' 'plain|next|1|12|0x0200000' \
		'pinned|baseline|0|12|100000' 'pinned|next|0|12|0x0200000'
	keep benchmark=pinned variant=next
	assert_cells 'command timeout trace' \
		'/opt/new/corerun sim.dll -tc 4 -tlgb 0.50 -sohsr 100-4000 -sohpi 25|60|gc'
}

@test "suite-import points out Windows paths" {
	import "$DATA/suites/gc-infrastructure.yaml"
	assert_equal "$notes" "$(printf '%s\n' '17: gcperfsim_path: a Windows path; give --executable FILE' \
		'1: name: not carried over' '31: output: not carried over')"
}

@test "suite-import prefers linux_coreruns" {
	sed 's|^linux_coreruns:|& {tux: {path: /linux/corerun}}|' "$DATA/suites/gc-infrastructure.yaml" >in.yaml
	import in.yaml
	assert_cells variant tux tux
}

@test "suite-import lets the last of a repeated key count, with a warning" {
	import <(cat "$DATA/suites/gc-infrastructure.yaml" && echo 'trace_configurations: {type: verbose}')
	assert_equal "$(cells trace | uniq)" gc-verbose
	assert_regex "$notes" '35: trace_configurations: this key is already on line 33'
}

@test "suite-import runs a Mono benchmark's words, unexpanded, in its test directory" {
	mkdir benchmarks
	cp "$DATA/suites/raytrace.benchmark" benchmarks
	import benchmarks/*.benchmark
	assert_cells 'benchmark iteration command cwd' \
		"raytrace|1|mono raytrace.exe --size 640 'two words' '*.scene'|tests/ray tracer"
	assert_equal "$notes" '5: AOTAssemblies: not carried over'
	import --tests /srv/ benchmarks/*.benchmark
	assert_cells cwd '/srv/ray tracer'
}

@test "suite-import skips Mono benchmarks that are explicit" {
	echo '{"Name":"a","CommandLine":["a.exe"],"OnlyExplicit":"true"}' >a.benchmark
	echo '{"Name":"null","CommandLine":["c.exe"],"OnlyExplicit":false}' >c.benchmark
	import ./*.benchmark
	assert_cells 'benchmark skip' 'a|it runs only on request (OnlyExplicit)' 'null|'
}

@test "suite-import runs a Mono server and its client, both under the runner" {
	mkdir -p 'my bin' tests
	printf '#!/bin/sh\nprintf "[%%s]" "$@" >"$2"; [ "$2" = client ] || exec /bin/sleep 60\n' >'my bin/mono'
	printf '#!/bin/sh\n[ "$1" = 5 ] && until [ -s server ]; do /bin/sleep 0.01; done\n' >'my bin/sleep'
	chmod +x 'my bin'/*
	cat >pair.benchmark <<-'END'
		{"Name": "pair", "CommandLine": ["server --db $HOME`id`"], "ClientCommandLine": ["client -c 'a \"b'"]}
	END
	suite-import pair.benchmark | job-matrix --variant "new='$PWD/my bin/mono' --debug" - >jobs.tsv
	PATH="$PWD/my bin:$PATH" run -0 launch-with-timeout -q 60 <jobs.tsv
	# shellcheck disable=SC2016
	assert_equal "$(cat tests/server tests/client)" '[--debug][server][--db][$HOME`id`][--debug][client][-c][a "b]'
}

@test "suite-import refuses files that do not make one suite" {
	run --separate-stderr suite-import "$DATA/suites/raytrace.benchmark" "$DATA/suites/raytrace.benchmark"
	assert_trouble 'already a benchmark named "raytrace"'
	run --separate-stderr suite-import "$DATA/suites/raytrace.benchmark" "$DATA/suites/benchfile.yaml"
	assert_trouble 'cannot share a suite'
	run --separate-stderr suite-import "$SAMPLES/suite.yaml"
	assert_trouble 'not a GC benchfile'
	run --separate-stderr suite-import <<<'{"Name": "a", "CommandLine": []}'
	assert_trouble 'CommandLine is missing or empty'
}

@test "suite-import reads Mono's files as lenient JSON, and knows their lines" {
	printf '{\n "Name": "a", // why\n "CommandLine": ["a.exe",],\n "Odd": 1\n}\n' >a.benchmark
	run -0 --separate-stderr suite-import a.benchmark
	assert_line '    command: a.exe'
	assert_stderr_has 'a.benchmark:4: Odd: not carried over'
	run --separate-stderr suite-import <(cat a.benchmark a.benchmark)
	assert_trouble 'text follows the JSON'
}
