load ../helpers

# The "runtime" writes a V8 profile in which main calls scan and mix, with as many samples as the file
# `weights` says. perf is kept out.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir bin base cand
	printf '#!/bin/sh\nexit 1\n' >bin/perf
	cat >bin/runtime <<-'END'
		#!/bin/sh
		echo "${PWD##*/}" >>../runs
		read -r scan mix <weights
		hook=${NODE_OPTIONS#*\"}
		tail -n 1 "${hook%\"}" >../asked
		frame() { echo "{\"id\":$1,\"callFrame\":{\"functionName\":\"$2\",\"url\":\"${URL:+$PWD/$URL}\",\"lineNumber\":${LINE:--1}},\"children\":[$3]}"; }
		repeat() { seq "$1" | sed "s/.*/$2/" | paste -s -d ,; }
		echo "{\"nodes\":[$(frame 1 '(root)' 2),$(frame 2 main 3,4),$(frame 3 scan),$(frame 4 mix)],
			\"startTime\":0,\"samples\":[$(repeat "$scan" 3),$(repeat "$mix" 4)],
			\"timeDeltas\":[$(repeat $((scan + mix)) 100)]}" \
			>"${hook%/*}/trace.cpuprofile"
	END
	chmod +x bin/*
	PATH=$PWD/bin:$PATH
	echo 100 100 >base/weights
	echo 100 200 >cand/weights
	printf '%s\n' 'int mix(void);' 'int main(void)' '{' '	return mix() + scan();' '}' 'static int' 'mix(void)' \
		'{' '	return 1;' '}' >base/app.c
	sed 's/return 1/return 2/' base/app.c >cand/app.c
	table 'case|variant|command|cwd' 'a|base|runtime|base' 'a|cand|runtime|cand' >jobs.tsv
	comparison 'a|cpu_s|fail||regression|1|1.5'
}

comparison() {
	table 'case|metric|status|message|verdict|base|cand' "$@" >comparison.tsv
}

# explain STATUS [OPTION...] leaves the first row of each regression in output.
explain() {
	run "-$1" --separate-stderr job-explain "${@:2}" comparison.tsv <jobs.tsv
	output=$(tsv-where rank=1 <<<"$output")
}

@test "job-explain names the function, its source and its change, after three rounds by turns" {
	explain 1 --dir why
	assert_cells 'case explains function status source changed flame_file' \
		'a|cpu_s|mix|fail|app.c:7|yes|why/flame-1.svg'
	assert_cells message 'mix, app.c:7   +10 ms; changed on this branch'
	assert_equal "$(xargs <runs)" 'base cand cand base base cand'
	assert grep -q '"chosen":[1-9]' why/flame-1.svg
}

@test "job-explain names a second cause that is at least half as large" {
	echo 400 10 >base/weights
	echo 480 110 >cand/weights
	explain 1
	assert_cells message 'mix, app.c:7   +10 ms; changed on this branch; scan grew too, by 80% as much' \
		'scan +20%; called from main'
	echo 430 110 >cand/weights
	explain 1
	assert_cells message 'mix, app.c:7   +10 ms; changed on this branch' 'scan +7.5%; called from main'
}

@test "job-explain lets measurement choose the cause, and tells of a caller that changed" {
	sed 's/+ scan/+ mix() + scan/' base/app.c >cand/app.c
	explain 0 --no-fail
	assert_cells 'changed message' \
		'no|mix, app.c:7   +10 ms; its source did not change, but that of its caller main did, at app.c:2'
	cp base/app.c cand
	explain 1
	assert_cells message 'mix, app.c:7   +10 ms; its source did not change; called from main'
}

@test "job-explain points to the overload that changed most, if the profile has no lines" {
	printf '%s\n' 'int mix(char *a) {' '	return mix(a, 0, 9);' '}' 'int mix(char *a, int from, int to) {' \
		'	return 1;' '}' >base/app.c
	printf '%s\n' 'int mix(char *a) {' '	return mix(span(a));' '}' 'int mix(span a) {' '	return 2;' '}' \
		'int mix(int a) {' '	return 1;' '}' >cand/app.c
	explain 1
	assert_cells 'source changed' 'app.c:4|yes'
}

@test "job-explain finds a source that the build reached through a link" {
	for side in base cand; do mkdir "$side/out" && ln -s .. "$side/out/link"; done
	URL=out/link/app.c LINE=6 explain 1
	assert_cells 'source changed' 'app.c:7|yes'
}

@test "job-explain keeps a proven cause in CPU time, unless a larger wait is proven" {
	sed -i '/^frame/i grep -q waits ../asked && read -r scan mix <waits' bin/runtime
	sed -i '2a [ "${PWD##*/}" = base ] || sleep 0.25' bin/runtime
	comparison 'a|wall_s|fail||regression|1|1.1'
	echo 100 100 >base/waits
	echo 150 100 >cand/waits
	explain 1
	assert_regex "$(cells message)" '^mix, app.c:7   \+10 ms; changed on this branch'
	echo 400 100 >cand/waits
	explain 1
	assert_regex "$(cells message)" '^scan.*waiting'
}

@test "job-explain does not take a proven trifle of CPU time for the cause of a long wait" {
	sed -i '/^frame/i grep -q waits ../asked && exit' bin/runtime
	sed -i '2a [ "${PWD##*/}" = base ] || sleep 0.5' bin/runtime
	comparison 'a|wall_s|fail||regression|1|1.5'
	explain 0
	assert_regex "$(cells 'function message')" '^\|no cause could be sought: .*; wall time rose without CPU time$'
}

@test "job-explain calls nothing waiting while a rise in CPU time, not yet proven, accounts for it" {
	sed -i '/^frame/i grep -q waits ../asked || mix=$((mix + $(sed -n "$(grep -c "${PWD##*/}" ../runs)p" noise) + 0))' bin/runtime
	sed -i '2a [ "${PWD##*/}" = base ] || sleep 0.1' bin/runtime
	comparison 'a|wall_s|fail||regression|1|1.06'
	echo 2000 100 >base/weights
	echo 2000 600 >cand/weights
	touch base/noise
	printf '%s\n' -200 200 >cand/noise
	explain 1
	assert_regex "$(cells message)" '^mix, app.c:7   \+[0-9.]+ ms; changed on this branch$'
	assert [ "$(cells n_cand)" -gt 3 ]
}

@test "job-explain runs nothing without a regression that still stands" {
	comparison 'a|cpu_s|pass||same|1|1' 'a|wall_s|pass||regression|1|2'
	run -0 job-explain comparison.tsv <jobs.tsv
	assert_output --regexp $'^case\texplains\tfunction\t.*\tflame_file$'
	[[ ! -e runs ]]
}

@test "job-explain invents no cause for equal profiles" {
	cp base/weights cand
	explain 0
	assert_cells 'status message' 'skip|no function stands out after 8 rounds'
}

@test "job-explain starts again with one profiler if the sides were given two" {
	echo 'if [ "$JAVA_TOOL_OPTIONS" ] && [ "${PWD##*/}" = cand ]; then mv "${hook%/*}/trace.cpuprofile" "${hook%/*}/trace.pprof"; fi' >>bin/runtime
	explain 1
	assert_cells 'function n_base n_cand' 'mix|3|3'
	assert_equal "$(wc -l <runs)" 8
}

@test "job-explain keeps to its budget" {
	table 'case|variant|command' 'a|base|sleep 1000' 'a|cand|sleep 1000' >jobs.tsv
	explain 0 --budget 0.2
	assert_regex "$(cells status message)" '^skip.no cause could be sought: .*ran out'
}

@test "the cause of one change in a history is not given for another change of that case" {
	table 'case|metric|commit|status|message|verdict|before|after|pct' 'a|cpu_s|c3|pass||regression|1|2|100' \
		'a|cpu_s|c9|fail||regression|2|3|50' >comparison.tsv
	job-explain --no-fail comparison.tsv <jobs.tsv >causes.tsv
	run -1 summary-emit --causes causes.tsv comparison.tsv
	assert_equal "$(grep -oE 'c[39]|why +mix' <<<"$output" | xargs)" 'c9 why mix c3'
}

@test "job-explain profiles the same jobs once for two metrics, and allocations for bytes" {
	comparison 'a|cpu_s|fail||regression|1|1.5' 'a|user_s|fail||regression|1|1.5'
	explain 1
	assert_cells 'explains function' 'cpu_s|mix' 'user_s|mix'
	assert_equal "$(wc -l <runs)" 6
	comparison 'a|allocated_bytes|fail||regression|1|2'
	explain 0
	assert_regex "$(<asked)" allocations
}

@test "job-explain weighs a harness per operation" {
	echo 50 150 >cand/weights
	table 'case|name|metric|status|message|verdict|base|cand' 'a|App.main(N: 1)|time_ms|fail||regression|2|4' >comparison.tsv
	explain 1
	assert_cells 'name message' 'App.main(N: 1)|mix, app.c:7   +2 ms per operation; changed on this branch'
}

@test "job-explain says why when a side fails, a profile is cut, or there is no profiler" {
	local cut='printf "{\\"nodes\\":[" >"$(dirname "$DOTNET_EventPipeOutputPath")/trace.cpuprofile"'
	table 'case|variant|command|cwd' 'a|base|runtime|base' 'a|cand|runtime; exit 3|cand' \
		"b|base|$cut|" "b|cand|$cut|" 'c|base|true|' 'c|cand|true|' >jobs.tsv
	comparison {a,b}'|cpu_s|fail||regression|1|2' 'c|max_rss_bytes|fail||regression|1|2'
	explain 0
	assert_cells 'function status verdict' '|skip|inconclusive' '|skip|inconclusive' '|skip|inconclusive'
	run cells message
	assert_line --index 0 --partial 'under the profiler, cand did not pass: exited with status 3'
	assert_line --index 1 --partial 'trace.cpuprofile'
	assert_line --index 2 --partial 'to profile native code, install perf'
}

@test "job-explain refuses a regression without jobs, and a table that is no comparison" {
	comparison 'b|cpu_s|fail||regression|1|2'
	run -2 --separate-stderr job-explain comparison.tsv <jobs.tsv
	assert_trouble 'comparison.tsv:2: no job has the labels of this regression'
	run -2 --separate-stderr job-explain jobs.tsv </dev/null
	assert_trouble 'jobs.tsv:1: this is no comparison'
}
