# shellcheck disable=SC2016  # jq expands these

load ../helpers

# draw LINE... leaves the timeline of that table in t.json.
draw() {
	table "$@" | timeline-emit >t.json
}

# assert_events 'LINE'... checks the phase, time, duration and name of all but the metadata.
assert_events() {
	run -0 jq -r '.traceEvents[] | select(.ph != "M") | [.ph, .ts, .dur, .name]
		| map(values | select(. != "")) | join(" ")' t.json
	assert_output "$(printf '%s\n' "$@")"
}

GCS='gen|type|start_ms|pause_start_ms|pause_ms|duration_ms|heap_after_bytes'

@test "a pause is a slice in microseconds, and a background GC a span" {
	draw "$GCS" '2|background|5|4|0.5|20|' '0|foreground|10.1|10|2.5|2.3|900' '1|blocking|30|||1|'
	assert_events 'b 5000 gen 2 background' 'e 25000 gen 2 background' \
		'X 10000 2500 gen 0 foreground' 'C 12400 heap_after_bytes' 'X 30000 1000 gen 1 blocking'
	run -0 jq -c '[.traceEvents[] | select(.ph == "X")][0].args | [.pause_ms, .type]' t.json
	assert_output '[2.5,"foreground"]'
}

@test "pauses never cross on one track" {
	draw "$GCS" '0|blocking|1|1|1.0001|1|' '0|blocking|2|2|1|1|' '0|blocking|2.5|2.5|1|1|'
	assert_events 'X 1000 1000.1 gen 0 blocking' 'X 2000.1 999.9 gen 0 blocking' \
		'b 2500 gen 0 blocking' 'e 3500 gen 0 blocking'
}

@test "overlapping spans have ids of their own, and one that never stopped has no end" {
	draw 'start_ms|duration_ms|name' '1|3|request' '2|3|request' '0||request'
	assert_events 'b 1000 request' 'e 4000 request' 'b 2000 request' 'e 5000 request' 'b 0 request'
	run -0 jq -j '.traceEvents[] | .id2.local | values' t.json
	assert_output 11223
}

@test "a compilation ends at its time" {
	draw 'time_ms|method|jit_ms' '5|Main|2' '6|Other|'
	assert_events 'b 3000 JIT' 'e 5000 JIT' 'b 6000 JIT' 'e 6000 JIT'
}

@test "a counter has a graph for each set of tags, and skips what was not measured" {
	draw 'time_ms|provider|name|tags|value|unit' '1|Shop|orders|kind=a|3|' '2|Shop|orders||-0.5|ms' \
		'3|Shop|orders|||'
	assert_events 'C 1000 Shop orders kind=a' 'C 2000 Shop orders ms'
	run -0 jq -c '[.traceEvents[].args.value | values]' t.json
	assert_output '[3,-0.5]'
}

@test "CPU samples make a flame chart with gaps, and other samples make marks" {
	draw 'time_s|tid|event|period|stack|detail' '0.001|1|cpu-clock|2000000|main;a|' \
		'0.003|1|cpu-clock|2000000|main;ab;c|' '0.002|1|cpu-clock|2000000|late|' \
		'0.004|1|ExceptionThrown|1|main|Oops' '0.020|1|cpu-clock|2000000|main|'
	assert_events 'B 1000 main' 'B 1000 a' 'E 3000' 'B 3000 ab' 'B 3000 c' 'i 2000 cpu-clock' \
		'i 4000 ExceptionThrown Oops' 'E 5000' 'E 5000' 'E 5000' 'B 20000 main' 'E 22000'
}

@test "tables of several kinds from a real trace give named tracks whose slices nest" {
	trace=$SAMPLES/profile.nettrace.zst
	gc-filter "$trace" >gcs.tsv
	jit-filter "$trace" >methods.tsv
	stack-symbolize "$trace" | timeline-emit gcs.tsv - methods.tsv >t.json
	run -0 jq -c '.traceEvents | {
		groups: map(select(.name == "process_name")) | length,
		named: (map(.tid) - map(select(.name == "thread_name").tid) == []),
		charts: map(select(.ph == "B" or .ph == "E")) | group_by(.tid) | map(
			map(.ts) == (map(.ts) | sort) and
			([foreach .[] as $e (0; . + if $e.ph == "B" then 1 else -1 end)] | min == 0 and last == 0))
			| unique}' t.json
	assert_output '{"groups":3,"named":true,"charts":[true]}'
}

@test "any bytes stay text" {
	draw 'start_ms|duration_ms|name' $'1||"},\\\\\\n\xff日'
	run -0 jq -c '.traceEvents[-1].name' t.json
	assert_output '"\"},\\\n�日"'
}

@test "a table without rows gives an empty timeline" {
	draw "$GCS"
	run -0 jq -c .traceEvents t.json
	assert_output '[]'
}

@test "trouble gives a timeline of just the message" {
	refuses() {
		run --separate-stderr timeline-emit <(table "${@:2}")
		assert_failure 2
		assert_stderr_has "$1"
		jq --exit-status --arg cause "$1" \
			'.traceEvents | map(select(.ph != "M").name | contains($cause)) == [true]' <<<"$output"
	}
	refuses 'not the columns of gc-filter' 'a|b' '1|2'
	refuses ':3: duration_ms: "-1" is negative' 'start_ms|duration_ms|name' '1|1|a' '1|-1|b'
	refuses 'start_ms: the row has no time' 'start_ms|duration_ms|name' '|1|a'
	refuses 'too large a time' 'start_ms|duration_ms|name' '1e300|1|a'
	refuses 'gc-filter: broke' "$GCS" '0|blocking|1|1|1|1|' '\! gc-filter: broke'
}
