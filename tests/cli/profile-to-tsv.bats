load ../helpers

PROFILES=$DATA/profiles

# assert_weights FILE FUNCTION 'SELF|TOTAL' [OPTION...] reads the file both directly and as samples.
assert_weights() {
	profile-to-tsv "$1" >samples.tsv
	for file in "$1" samples.tsv; do
		run -0 --separate-stderr stack-fold --by function "${@:4}" "$file"
		assert_equal "$(cells 'function self total' | grep -F "$2|")" "$2|$3"
	done
}

# assert_refused TEXT checks the file `bad`.
assert_refused() {
	run --separate-stderr profile-to-tsv bad
	assert_trouble "$1"
}

@test "profile-to-tsv agrees with go tool pprof on time, allocation and blocking" {
	assert_weights "$SAMPLES/words.pprof" sort.partition '200000000|280000000'
	assert_weights "$SAMPLES/words.pprof" sort.order2 '2|4' --weight count
	assert_weights "$PROFILES/heap.pprof" example.com/words.order '8977313|9051257'
	assert_weights "$PROFILES/heap.pprof" example.com/words.label '2876|2876' --event alloc_objects
	assert_weights "$PROFILES/block.pprof" 'sync.(*Mutex).Lock' '61036094|61036094' --state running
	run -0 profile-to-tsv "$PROFILES/block.pprof"
	assert_equal "$(cells 'event state traits' | uniq)" $'delay|waiting|period=ns\ncontentions|waiting|'
	run -0 profile-to-tsv <"$PROFILES/heap.pprof"
	assert_output --partial ';example.com/words/words.go:29'
}

@test "profile-to-tsv gives each of V8's samples the sampler's period" {
	assert_weights "$PROFILES/words.cpuprofile" processOne '339|854' --weight count
	assert_weights "$PROFILES/words.cpuprofile" checksum '311100000|311100000'
	assert_weights "$PROFILES/words.cpuprofile" '(idle)' '6|6' --weight count --state waiting --tidy
	jq 'del(.samples, .timeDeltas)' "$PROFILES/words.cpuprofile" >hits
	assert_weights hits processOne '339|853' --weight count
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' hits; } >saved
	assert_weights saved processOne '339|853' --weight count
}

@test "profile-to-tsv reads V8's heap profile" {
	run -0 profile-to-tsv "$PROFILES/small.heapprofile"
	assert_cells 'event period stack sources traits' 'alloc_space|64|<anonymous> a.js|/my app/a.js:1|period=bytes' \
		'alloc_space|4096|<anonymous> a.js;label|/my app/a.js:1;/my app/a.js:7|period=bytes'
}

@test "profile-to-tsv reads speedscope's sampled and evented profiles" {
	run -0 profile-to-tsv "$PROFILES/threads.speedscope.json"
	assert_cells 'comm period stack sources count' 'MainThread|30000000|main;a:b|app.py:40;app.py:12|2' \
		'MainThread|10000000|main;query|app.py:40;|1' 'worker|2500000|main|app.py:40|' \
		'worker|2500000|main;query|app.py:40;|'
	run --separate-stderr stack-fold --weight count "$PROFILES/threads.speedscope.json"
	assert_trouble 'does not count its samples'
}

@test "profile-to-tsv reads JFR's events, the CPU's first, and counts no allocation twice" {
	run -0 profile-to-tsv "$PROFILES/printed.jfr.json"
	# shellcheck disable=SC2016  # a nested class
	assert_cells 'time_s tid event period stack modules sources detail state' \
		{1767225601.000000,1767225601.010200,1767225601.085000}'|7|cpu|10000000|app.Main$Inner.run||app/Main.java:3||running' \
		'1767225600.750000|7|alloc_space|4096||||java.lang.String|running' \
		'1767225600.500000|7|delay|60250000000|app.Main$Inner.run;java.lang.Thread.sleep|;java.base|app/Main.java:3;java/lang/Thread.java||waiting'
	sed /AllocationSample/d "$PROFILES/printed.jfr.json" >older
	assert_weights older "app.Main\$Inner.run" '999|999' --event alloc_space
}

@test "profile-to-tsv says that JFR needs jfr, and leaves no files" {
	printf 'FLR\0\0\2' >bad
	mkdir tmp
	run --separate-stderr env PATH="$BUILD/bin" TMPDIR=tmp profile-to-tsv bad
	assert_trouble "needs the JDK's jfr"
	assert_equal "$(ls -A tmp)" ''
}

@test "profile-to-tsv agrees with callgrind_annotate on own costs and their sum" {
	assert_weights "$PROFILES/callgrind.out" checksum '19661600|19661600'
	assert_weights "$PROFILES/callgrind.out" '(below main)' '677|24487282'
}

@test "profile-to-tsv divides a function among its callers, and follows no cycle" {
	printf '%s\n' 'events: Ir' 'fl=(1) a.c' 'fn=(1) main' 'cfn=(2) few' 'calls=1 9' '3 100' 'cfn=(3) many' \
		'calls=1 9' '+1 300' 'fn=(2)' 'cfn=(4) leaf' 'calls=1 9' '10 100' 'fn=(3)' 'cfn=(4)' 'calls=3 9' '20 300' \
		'fn=(4)' '30 320' 'cfn=(4)' 'calls=5 30' '* 9000' 'fi=(2) b.h' '-25 80' >graph
	run -0 profile-to-tsv graph
	assert_cells 'stack sources period' 'main;many;leaf|a.c:4;a.c:20;a.c:30|240' 'main;many;leaf|a.c:4;a.c:20;b.h:5|60' \
		'main;few;leaf|a.c:3;a.c:10;a.c:30|80' 'main;few;leaf|a.c:3;a.c:10;b.h:5|20'
}

@test "profile-to-tsv refuses a profile that is cut anywhere" {
	local file size part
	gzip -dc <"$SAMPLES/words.pprof" >plain.pprof
	for file in plain.pprof "$PROFILES"/{heap.pprof,words.cpuprofile,*.heapprofile,*.json,callgrind.out}; do
		size=$(wc -c <"$file")
		for part in 30 60 99; do
			head -c $((size * part / 100 - 1)) "$file" >bad
			assert_refused bad
		done
	done
}

@test "profile-to-tsv names the cause of other damage" {
	local file change message
	while IFS='|' read -r file change message; do
		sed -E "$change" "$PROFILES/$file" >bad
		assert_refused "$message"
	done <<-'END'
		callgrind.out|d|the file is empty
		callgrind.out|s/^\+2 19661100/+2 19661101/|do not add up
		callgrind.out|s/^fn=\(214\) checksum/fn=(214)/|bad:43: no earlier line gives a name
		names.folded|s/a/b/|is no pprof, JFR, V8, speedscope or callgrind profile
		words.cpuprofile|s/"samples":\[/&9999,/; s/"timeDeltas":\[/&1,/|a node that it does not have
		words.cpuprofile|s/"samples":\[/&1,/|differ in length
		words.cpuprofile|s/"hitCount":13/"children":[1]/|more than 10000 frames
		small.heapprofile|s/"selfSize":[0-9]+/"selfSize":0/|no samples
		small.heapprofile|s/"selfSize":64/"selfSize":-64/|difference of two profiles
		small.heapprofile|$s/$/{}/|text follows its end
		threads.speedscope.json|s/\[0,2\]/[0,3]/|a frame that it does not have
		threads.speedscope.json|s/"C","frame":2/"C","frame":1/|not the innermost
		printed.jfr.json|s/PT1M/1M/|is not a duration
	END
}

@test "profile-to-tsv refuses a pprof file past its limit" {
	{ printf '\x0a\x04\x08\x01' && head -c 257M /dev/zero; } | zstd -1 >bad
	assert_refused 'larger than 256 MiB'
}
