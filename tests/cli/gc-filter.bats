load ../helpers
load ../events

# Each of these takes TIME and THREAD first.
suspend() { echo "$1 $2 9 $(fields Reason="${3:-1}")"; }
stopped() { echo "$1 $2 8 {}"; }
restart() { echo "$1 $2 3 {}"; }
start() { echo "$1 $2 1 $(fields Count="$3" Depth="$4" Reason="${6:-0}" Type="${5:-0}")"; }
end() { echo "$1 $2 2 $(fields Count="$3")"; }
tick() { echo "$1 $2 10 $(fields AllocationKind="$3" AllocationAmount64="$4")"; }

# stats TIME THREAD SIZE gives each of four generations that size.
stats() {
	local gen all=()
	for gen in 0 1 2 3; do all+=("GenerationSize$gen=$3" "TotalPromotedSize$gen=1"); done
	echo "$1 $2 4 $(fields "${all[@]}" PinnedObjectCount=0)"
}

# global TIME THREAD GEN HEAPS
global() {
	echo "$1 $2 205 $(fields NumHeaps="$4" CondemnedGeneration="$3" GlobalMechanisms=2)"
}

# heap TIME THREAD BEFORE AFTER is a history of gen 0 alone.
heap() {
	echo "$1 $2 204 $(fields Values="[$(fields SizeBefore="$3" FreeListBefore=0 FreeObjBefore=0 \
		SizeAfter="$4" FreeListAfter=0 FreeObjAfter=0)]")"
}

# blocking TIME THREAD NUMBER GEN [REASON] is a whole GC that pauses for 4 ms.
blocking() {
	suspend "$1" "$2"
	stopped $(($1 + 1)) "$2"
	start $(($1 + 2)) "$2" "$3" "$4" 0 "${5:-0}"
	end $(($1 + 3)) "$2" "$3"
	stats $(($1 + 3)) "$2" 10
	restart $(($1 + 4)) "$2"
}

# filter OPTION... reads lines for `events` from stdin.
filter() {
	events "$(cat)" >events.tsv
	run --separate-stderr gc-filter "$@" events.tsv
}

# The expected rows are TraceEvent's, except around a server's background GCs, whose histories it
# drops. Those cells were worked out from the events by a separate reader.
@test "gc-filter agrees with TraceEvent on recorded traces, with or without --only gc" {
	for name in net3-background net10-server-datas; do
		nettrace-to-tsv "$DATA/gc/$name.nettrace.zst" | gc-filter >all.tsv
		nettrace-to-tsv --only gc "$DATA/gc/$name.nettrace.zst" | gc-filter | cmp - all.tsv
		run -0 tsv-where --columns "$(head -n 1 "$DATA/gc/$name.gcs.tsv" | tr '\t' ,)" all.tsv
		assert_output "$(cat "$DATA/gc/$name.gcs.tsv")"
	done
}

@test "gc-filter times a pause from suspension to restart" {
	filter < <(blocking 10 1 1 0)
	assert_cells 'start_ms pause_start_ms pause_ms suspend_ms duration_ms heap_after_bytes' \
		'12.0000|10.0000|4.0000|1.0000|1.0000|40'
}

@test "gc-filter leaves what the trace does not tell empty" {
	filter < <(blocking 10 1 1 0)
	assert_cells 'heap_before_bytes allocated_bytes poh_after_bytes heap_count committed_after_bytes' \
		'||||'
}

@test "gc-filter ignores the sampler's suspension, even where it overlaps a GC's" {
	filter < <(suspend 9 5 0; suspend 10 1; stopped 11 5; restart 12 5; stopped 13 1
		start 14 1 1 0; end 15 1 1; suspend 16 5 0; restart 17 1; stopped 18 5; restart 19 5)
	assert_cells 'pause_ms suspend_ms' '7.0000|3.0000'
}

@test "gc-filter charges a background GC for its own stops, and keeps the order of starting" {
	filter < <(suspend 10 1; stopped 11 1; start 12 1 1 2 1; start 13 1 2 0; end 15 1 2; restart 16 1
		suspend 20 1; stopped 21 1; start 22 1 3 1 2; end 27 1 3; restart 28 1
		suspend 30 2 6; stopped 32 2; restart 35 2; end 40 2 1)
	assert_cells 'gc type pause_ms suspend_ms duration_ms' '1|background|6.0000|3.0000|28.0000' \
		'2|blocking|3.0000|0.0000|2.0000' '3|foreground|8.0000|1.0000|5.0000'
}

@test "gc-filter gives the whole pause to a background GC that ends within it" {
	filter < <(suspend 10 1; stopped 11 1; start 12 1 1 2 1; end 22 1 1; restart 23 1)
	assert_cells 'type pause_ms' 'background|13.0000'
}

@test "gc-filter adds up a background GC's stops when the first restart is logged late" {
	filter < <(suspend 10 1; stopped 11 1; start 12 1 1 2 1; suspend 13 2 6; stopped 14 2
		restart 15 2; restart 16 1; end 20 2 1)
	assert_cells pause_ms 8.0000
}

@test "gc-filter does not charge a change of heap count to a finished background GC" {
	filter < <(suspend 10 1; stopped 11 1; start 12 1 1 2 1; restart 13 1; end 20 2 1
		suspend 30 1 6; stopped 31 1; restart 39 1)
	assert_cells pause_ms 3.0000
}

@test "gc-filter splits one pause between the two GCs of provisional mode" {
	filter < <(suspend 10 1; stopped 11 1; start 12 1 1 1; end 14 1 1; start 15 1 2 2 0 12
		end 24 1 2; restart 25 1)
	assert_cells 'reason pause_ms' 'AllocSmall|5.0000' 'PMFullGC|10.0000'
}

@test "gc-filter keeps a background GC's history from the foreground GC that it interrupts" {
	filter < <(suspend 10 1; stopped 11 1; start 12 1 1 2 1; restart 13 1
		suspend 20 1; stopped 21 1; start 22 1 2 0 2; global 23 1 0 1; global 23 2 2 1
		heap 24 2 900 0; heap 24 1 30 0; end 25 1 2; restart 26 1; end 30 2 1)
	assert_cells 'gc heap_before_bytes' '1|900' '2|30'
}

@test "gc-filter gives no size when one heap's history is missing" {
	filter < <(start 1 1 1 0; global 2 1 0 2; heap 3 1 500 0; end 4 1 1)
	assert_cells 'heap_count heap_before_bytes' '2|'
}

@test "gc-filter takes allocation from ticks for the first GC, and then from the histories" {
	filter < <(tick 1 1 0 100; tick 1 1 1 20; tick 1 1 2 3
		start 2 1 1 0; global 2 1 0 1; heap 2 1 500 40; end 2 1 1; stats 2 1 0
		start 3 1 2 0; global 3 1 0 2; heap 3 1 300 0; heap 3 1 400 0; end 3 1 2)
	assert_cells allocated_bytes 123 660
}

@test "gc-filter reads committed memory before and after a GC" {
	usage() {
		echo "$1 1 39 $(fields Name="$2" Data="0100$(printf '%s00000000000000' 0a 0b 0c 0d "$3")")"
	}
	filter < <(start 1 1 1 0; usage 2 CommittedUsage 0e; usage 3 Other 00; usage 4 CommittedUsage ff
		end 5 1 1)
	assert_cells 'committed_before_bytes committed_after_bytes committed_in_use_bytes committed_bookkeeping_bytes' \
		'60|301|10|14'
}

@test "gc-filter prints an unknown type or reason as its number, and can choose it" {
	filter --reason 17 < <(blocking 1 1 1 0; start 10 1 2 2 9 17; end 11 1 2)
	assert_cells 'type reason' '9|17'
}

@test "gc-filter chooses by generation, type, reason, time and pause" {
	events "$(blocking 10 1 1 0; blocking 20 1 2 1 4; blocking 30 1 3 2 1; start 40 1 4 2 1; end 41 1 4)" >in.tsv
	for case in '--gen=0,1 1,2' '--type=background 4' '--reason=induced,AllocLarge 2,3' \
		'--from=22 2,3,4' '--to=22 1,2' '--min-pause=4 1,2,3' '--min-pause=4.1 '; do
		run -0 gc-filter "${case% *}" in.tsv
		assert_equal "${case% *} $(cells gc | paste -sd,)" "$case"
	done
}

@test "gc-filter refuses a mistyped choice and lists the right ones" {
	run --separate-stderr gc-filter --type bgc
	assert_trouble '"bgc" is not one of: blocking background foreground'
	run --separate-stderr gc-filter --gen 3
	assert_trouble '"3" is not one of: 0 1 2'
}

@test "gc-filter leaves out a GC without a start or an end, and says so" {
	filter < <(end 1 2 4; start 2 1 5 0; blocking 10 1 6 0)
	assert_success
	assert_cells gc 6
	assert_stderr_has 'left out 2 GCs'
}

@test "gc-filter keeps the GCs within a background GC that the program's exit cut short" {
	filter < <(suspend 1 1; start 2 1 1 2 1; restart 3 1; start 4 1 2 0 2; end 5 1 2)
	assert_cells gc 2
	assert_equal "${stderr:-}" ''
}

@test "gc-filter does not time a pause across lost events" {
	filter < <(suspend 10 1; stopped 11 1; start 12 1 1 0; end 13 1 1
		echo '14 1 perfpipe::EventsLost {"count":9}'; restart 500 1)
	assert_cells 'gc pause_ms' '1|'
}

@test "gc-filter tells a run without GCs from a trace without GC events" {
	filter <<<'1 1 5 {}'
	assert_success
	assert_equal "${#lines[@]}" 1
	filter <<<'1 1 143 {}'
	assert_trouble 'no GC events; record them with'
}

@test "gc-filter needs --pid when several processes have GCs" {
	filter < <(tick 1 9/1 0 5; blocking 10 7/1 1 0)
	assert_cells 'gc allocated_bytes' '1|'
	filter < <(blocking 10 7/1 1 0; blocking 20 8/1 5 0)
	assert_trouble 'processes 7 and 8 both have GCs'
	run -0 gc-filter --pid 8 events.tsv
	assert_cells gc 5
	run --separate-stderr gc-filter --pid 9 events.tsv
	assert_trouble 'no GC events from that process'
}

@test "gc-filter refuses events that are not one whole trace" {
	events "$(blocking 10 1 1 0)" >in.tsv
	pipeline 'head -n -1 in.tsv | gc-filter'
	assert_trouble 'without TraceEnd'
	pipeline 'sed 2d in.tsv | gc-filter'
	assert_trouble 'do not begin with TraceStart'
	pipeline 'tail -n +2 in.tsv | cat in.tsv - | gc-filter'
	assert_trouble 'one trace at a time'
}

@test "gc-filter names the cause when given the wrong subset or quoted cells" {
	pipeline "nettrace-to-tsv --only cpu '$SAMPLES/profile.nettrace.zst' | gc-filter"
	assert_trouble 'use --only gc'
	run --separate-stderr gc-filter <(events | sed 's/"/""/g; s/{.*}/"&"/')
	assert_trouble 'quoted, as in CSV'
}

@test "gc-filter names the line and field of a bad payload" {
	filter <<<'1 1 1 {"Count":1,"Depth":-1}'
	assert_trouble 'events.tsv:3: payload: Depth is not a whole number'
	filter <<<'1 1 2 {"hex":"00"}'
	assert_trouble 'payload: Count is missing'
}

@test "gc-filter passes on the failure of a cut trace" {
	zstd -dc "$SAMPLES/base/1.nettrace.zst" | head -c 20000 >cut.nettrace
	pipeline 'nettrace-to-tsv cut.nettrace | gc-filter'
	assert_trouble 'cut short'
}

@test "gc-filter refuses a span that ends before it starts" {
	run --separate-stderr gc-filter --from 10 --to 5 /dev/null
	assert_trouble '--from is later than --to'
}
