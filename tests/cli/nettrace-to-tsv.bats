# shellcheck disable=SC2016,SC2154  # the shell under test expands these; bats sets stderr

load ../helpers

export TRACES=$DATA/traces PROFILE=$SAMPLES/profile.nettrace.zst

# events OPTION... runs the program and leaves out its own events.
events() {
	run --separate-stderr nettrace-to-tsv "$@"
	output=$(grep -v $'\tperfpipe\t' <<<"$output")
}

@test "events lie between TraceStart and TraceEnd, in time order" {
	nettrace-to-tsv "$PROFILE" >events.tsv
	tail -n +2 events.tsv | cut -f 1 | LC_ALL=C sort --check --general-numeric-sort --stable
	run sed -n '1,2p;$p' events.tsv
	assert_line --index 0 "$(table 'time_ms|pid|tid|cpu|provider|event|id|version|payload|activity|opcode')"
	assert_line --index 1 --partial $'TraceStart\t\t\t{"format":"nettrace","version":4,"pointer_size":8,'
	assert_line --index 2 --partial \
		$'TraceEnd\t\t\t{"events":'"$(($(wc -l <events.tsv) - 3))"',"lost":0,"complete":true}'
}

@test "every payload is JSON as it stands, and every runtime event has a layout" {
	nettrace-to-tsv "$PROFILE" | tail -n +2 | cut -f 9 >payloads
	run jq --slurp 'map(select(has("hex") | not)) | length' payloads
	assert_output "$(wc -l <payloads)"
}

@test "a plain, gzip or zstd trace gives the same rows, from a file or a pipe" {
	nettrace-to-tsv "$PROFILE" >expected
	zstd -dc "$PROFILE" | nettrace-to-tsv | cmp - expected
	zstd -dc "$PROFILE" | gzip -1 | nettrace-to-tsv - | cmp - expected
}

@test "EventSource payloads follow the trace's metadata" {
	events "$TRACES/event-source.nettrace.zst"
	assert_line --partial '{"i8":-128,"u8":128,"i16":-32768,"u16":32768,"i32":-2147483648,'
	assert_line --partial $'\tGröße\t7\t3\t{"länge":2}'
	assert_line --partial '{"index":1,"text":"tab\u0009here"}'
	assert_line --partial '{"name":"n1","point":{"x":1,"y":-1,"inner":{"label":"é"}},'
	assert_line --partial '{"ints":[-2,-1],"doubles":[-1,-0.5],'
	assert_line --regexp 'WithBool.*\{"flag":true,"tail":[0-9]+\}'
}

# Dto logged 2024-02-29T23:59:58+05:30 and 7, and the runtime wrote an empty list of fields for it.
@test "an event that EventSource does not describe keeps all its bytes" {
	events --event '^(Dto|En)$' "$TRACES/undescribed.nettrace.zst"
	assert_cells payload '{"hex":"009321666b6bda01003cb8192e00000007000000"}' '{"k":2,"tail":7}'
}

@test "NetTrace 6 has several processes and new types" {
	events --partial --event Arrays "$TRACES/version-6-types.nettrace.zst"
	assert_cells 'pid version payload' \
		'100|2|{"counted":[-1,2],"fixed":[7,8,9],"utf8":"日本\u0009語","tail":1}' \
		'200|2|{"counted":[-1,2],"fixed":[7,8,9],"utf8":"日本\u0009語","tail":900}'
}

@test "the Universal providers have their strings" {
	events --event ExistingProcess --field Name "$TRACES/version-6-native.nettrace.zst"
	assert_cells 'provider Name' 'Universal.System|spin'
}

@test "NetPerf is read up to its cut" {
	run --separate-stderr nettrace-to-tsv "$TRACES/cut.netperf.zst"
	assert_trouble 'byte 6000: the trace is cut short'
	assert_line --index 1 --partial '{"format":"netperf","version":3,'
	assert_line --partial $'\tGCAllocationTick\t10\t3\t{"AllocationAmount":'
}

@test "--provider, --event, --from and --to must all hold, and let our own events pass" {
	run --separate-stderr nettrace-to-tsv --partial --provider V6 --event '^Num' --from 20 --to 60 \
		"$TRACES/version-6-types.nettrace.zst"
	assert_cells 'time_ms event' '0.000000|TraceStart' '20.000000|Numbers' '60.000000|Numbers' \
		'100.000000|EventsLost' '100.000000|TraceEnd'
}

@test "--field gives text without quotes, enters objects, and can name its column" {
	events --partial --to 50 --from 30 --field utf8,fixed --field name=point.name \
		"$TRACES/version-6-types.nettrace.zst"
	assert_cells 'utf8 fixed name' '日本\t語|[7,8,9]|' '||' '||a\\b'
}

@test "--field warns of a name that no event has, and refuses one that is a column" {
	events --field ExceptionTyp "$PROFILE"
	assert_success
	assert_stderr_has 'no event has a field "ExceptionTyp"'
	run --separate-stderr nettrace-to-tsv --field id "$PROFILE"
	assert_trouble 'there is already a column "id"; choose another with COLUMN=id'
}

@test "--field keeps the name of a column that comes after it" {
	events --field opcode=Count --event ^GCStart "$PROFILE"
	assert_line --index 0 --partial "$(table 'payload|opcode|activity|opcode_')"
}

@test "--stacks lists addresses from the root" {
	events --stacks --event '^cpu$' --to 1.1 "$TRACES/version-6-native.nettrace.zst"
	assert_cells stack \
		'0x5604c4d0d071;0x7ff9863e8305;0x7ff9863e824a;0x5604c4d0d1bc;0x5604c4d0d19a;0x5604c4d0d17a'
}

@test "--no-marks leaves a row for each event, and none for a trace without any" {
	pipeline 'nettrace-to-tsv --no-marks --event ExceptionThrown "$TRACES/version-6-native.nettrace.zst" | tsv-stats count'
	assert_table count 0
	pipeline 'nettrace-to-tsv --no-marks --event "^ExceptionThrown$" "$PROFILE" | tsv-stats count'
	assert_table count 28
	pipeline 'nettrace-to-tsv --no-marks "$TRACES/version-6-types.nettrace.zst" | tsv-stats count'
	assert_trouble 'any event over 64 KiB'
}

@test "--count counts what the filters keep" {
	run nettrace-to-tsv --count --event 'cpu|Mapping$' "$TRACES/version-6-native.nettrace.zst"
	assert_table 'provider|event|id|count' 'Universal.Events|cpu|1|1369' \
		'Universal.System|ProcessMapping|3|6'
}

@test "--only gives the next step the same result from fewer bytes" {
	for step in gc:gc-filter jit:jit-filter cpu:stack-symbolize; do
		nettrace-to-tsv --stacks "$PROFILE" >all
		nettrace-to-tsv --only "${step%:*}" "$PROFILE" >some
		(($(wc -c <some) < $(wc -c <all)))
		"${step#*:}" all >expected
		(($(wc -l <expected) > 1))
		"${step#*:}" some | cmp - expected
	done
}

@test "--only gc sums the allocation ticks" {
	ticks() {
		nettrace-to-tsv --field bytes=AllocationAmount64 "$@" "$TRACES/ticks.nettrace.zst" |
			tsv-where event=GCAllocationTick | tsv-stats count sum:bytes | tail -n 1
	}
	read -r all_count all_bytes < <(ticks)
	read -r count bytes < <(ticks --only gc)
	assert_equal "$bytes" "$all_bytes"
	((count < all_count / 2))
}

@test "a cut trace gives its whole events, then fails with the offset" {
	zstd -dc "$PROFILE" | head -c 100000 >cut.nettrace
	run --separate-stderr nettrace-to-tsv cut.nettrace
	assert_trouble 'cut.nettrace: byte 100000: the trace is cut short'
	assert_output --partial GCStart
	refute_output --partial TraceEnd
}

@test "cut compression is a cut trace" {
	head -c -2 "$PROFILE" >cut.zst
	run --separate-stderr nettrace-to-tsv --count cut.zst
	assert_trouble 'the trace is cut short'
}

@test "lost events fail the run" {
	run --separate-stderr nettrace-to-tsv "$TRACES/version-6-types.nettrace.zst"
	assert_trouble '3 events were lost'
	assert_line --partial $'\tEventsLost\t\t\t{"count":3}'
}

@test "--partial makes that a warning, and TraceEnd tells" {
	run --separate-stderr nettrace-to-tsv --partial "$TRACES/version-6-types.nettrace.zst"
	assert_success
	assert_stderr_has '3 events were lost'
	assert_line --index -1 --partial '{"events":10,"lost":3,"complete":false}'
}

@test "what is not a trace fails, even with --partial" {
	touch empty
	echo 'name,value' >table.csv
	run --separate-stderr nettrace-to-tsv --partial empty
	assert_trouble 'empty: the trace is empty'
	run --separate-stderr nettrace-to-tsv --partial table.csv
	assert_trouble 'table.csv: not a .nettrace or .netperf trace: it starts with "name,value"'
	run --separate-stderr nettrace-to-tsv --partial absent
	assert_trouble 'absent: No such file'
}

@test "two traces in one input are not taken for the first" {
	pipeline 'cat "$PROFILE" "$PROFILE" | nettrace-to-tsv --count'
	assert_trouble 'more bytes follow the end mark'
}

@test "a failure line is passed on" {
	pipeline 'printf "%s\n" "\\! fetch: no such trace" | nettrace-to-tsv'
	assert_failure 2
	assert_output '\! fetch: no such trace'
}

@test "a full disk is trouble even with --partial, and a closed pipe is quiet" {
	pipeline 'nettrace-to-tsv --partial "$PROFILE" >/dev/full'
	assert_failure 2
	assert_stderr_has 'No space left on device'
	pipeline 'nettrace-to-tsv "$PROFILE" | head -n 1 >/dev/null'
	assert_equal "$stderr" ''
}

@test "options that contradict each other are refused" {
	run --separate-stderr nettrace-to-tsv --from 2 --to 1 "$PROFILE"
	assert_trouble '--from is later than --to'
	run --separate-stderr nettrace-to-tsv --count --stacks "$PROFILE"
	assert_trouble '--count has no place for --stacks or --field'
}

@test "rows appear while a FIFO is still open" {
	zstd -dc "$PROFILE" >whole
	mkfifo trace rows
	nettrace-to-tsv trace >rows &
	exec {from}<rows {to}>trace
	head -c 60000 whole >&"$to"
	timeout 20 grep --quiet --max-count 1 GCAllocationTick <&"$from"
	cat <&"$from" >rest {to}>&- &
	tail -c +60001 whole >&"$to"
	exec {to}>&-
	wait $!
	tail -n 1 rest | grep '"complete":true'
}

@test "a long read shows progress on a terminal, unless it is told to be quiet" {
	zstd -dc "$PROFILE" >whole
	slow='{ head -c 60000 whole; sleep 0.8; tail -c +60001 whole; } | nettrace-to-tsv >/dev/null'
	TERM=xterm script --quiet --command "$slow --quiet" /dev/null >quiet &
	TERM=xterm run script --quiet --command "$slow" /dev/null
	assert_output --regexp 'nettrace-to-tsv: [0-9.]+ MB, [0-9]+ events'
	wait $!
	[[ ! -s quiet ]]
}
