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

# sizes BEFORE FREE_LIST FREE_OBJECTS AFTER FREE_LIST FREE_OBJECTS is one generation's history.
sizes() {
	fields SizeBefore="$1" FreeListBefore="$2" FreeObjBefore="$3" SizeAfter="$4" \
		FreeListAfter="$5" FreeObjAfter="$6"
}

# generations TIME THREAD SIZES... is one heap's history.
generations() {
	local IFS=,
	echo "$1 $2 204 {\"Values\":[${*:3}]}"
}

# heap TIME THREAD BEFORE AFTER is a history of gen 0 alone.
heap() {
	generations "$1" "$2" "$(sizes "$3" 0 0 "$4" 0 0)"
}

# usage TIME NAME BYTE... is a dynamic event whose parts each have one byte.
usage() {
	echo "$1 1 39 $(fields Name="$2" Data="0100$(printf '%s00000000000000' "${@:3}")ff")"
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
# drops. Those cells were worked out from the events by a separate reader. TraceEvent has no
# allocation for a first GC, so that cell is our own.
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

@test "gc-filter counts what the first GC of a process finds as allocated" {
	filter < <(start 2 1 1 0; global 2 1 0 1; heap 2 1 500 40; end 2 1 1)
	assert_cells allocated_bytes 500
	filter < <(start 2 1 8 0; global 2 1 0 1; heap 2 1 500 40; end 2 1 8)
	assert_cells 'gc allocated_bytes' '8|'
}

@test "gc-filter's total is within 2% of what a real program counted" {
	pipeline "gc-filter '$DATA/gc/four-gcs.nettrace.zst' | gc-summary"
	counted=60674640 estimate=$(cells allocated_bytes)
	((estimate > counted * 98 / 100 && estimate < counted * 102 / 100))
}

@test "gc-filter gives every column its name, place and value" {
	filter < <(suspend 10 1; stopped 10.5 1; start 12 1 1 1 0 4; usage 12 CommittedUsage 0a 0b 0c 0d 0e
		global 13 1 1 1
		generations 13 1 "$(sizes 100 1 2 11 3 4)" "$(sizes 200 5 6 22 7 8)" "$(sizes 300 9 10 33 11 12)" \
			"$(sizes 400 13 14 44 15 16)" "$(sizes 500 17 18 55 19 20)"
		usage 14 CommittedUsage 01 02 03 04 05; end 15 1 1
		echo "15 1 4 $(fields GenerationSize0=1000 TotalPromotedSize0=1 GenerationSize1=2000 \
			TotalPromotedSize1=2 GenerationSize2=3000 TotalPromotedSize2=4 GenerationSize3=4000 \
			TotalPromotedSize3=8 PinnedObjectCount=77 GenerationSize4=5000 TotalPromotedSize4=16)"
		restart 17 1)
	expected=(gc=1 gen=1 type=blocking reason=AllocLarge start_ms=12.0000 pause_ms=7.0000
		suspend_ms=0.5000 duration_ms=3.0000 heap_before_bytes=1500 heap_after_bytes=15000
		promoted_bytes=31 allocated_bytes=935 gen0_after_bytes=1000 gen1_after_bytes=2000
		gen2_after_bytes=3000 loh_after_bytes=4000 poh_after_bytes=5000 compacting=1 heap_count=1
		gen0_before_bytes=100 gen1_before_bytes=200 gen2_before_bytes=300 loh_before_bytes=400
		poh_before_bytes=500 fragmentation_bytes=115 committed_before_bytes=60
		committed_after_bytes=15 committed_in_use_bytes=10 committed_decommit_bytes=11
		committed_free_bytes=12 committed_global_free_bytes=13 committed_bookkeeping_bytes=14
		pinned_objects=77 pause_start_ms=10.0000 events_lost=0 trace_cut=0 'traits=file=run gc=sample')
	assert_output "$(table "${expected[@]%%=*}" | paste -s; table "${expected[@]#*=}" | paste -s)"
}

@test "gc-filter takes the LOH and POH as unchanged where a gen 0 GC leaves zeros" {
	none=$(sizes 0 0 0 0 0 0)
	collect() {
		start "$1" 1 "$1" "$2"
		global "$1" 1 "$2" 1
		generations "$1" 1 "$none" "$none" "$(sizes 7 1 0 0 0 0)" "$(sizes "$3" 5 0 0 0 0)" \
			"$(sizes "$4" 3 0 0 0 0)"
		end "$1" 1 "$1"
	}
	filter < <(collect 1 0 105 13; collect 2 1 305 53; collect 3 0 405 63)
	assert_cells 'allocated_bytes fragmentation_bytes' '110|8' '240|0' '460|8'
}

@test "gc-filter reads committed memory before and after a GC" {
	filter < <(start 1 1 1 0; usage 2 CommittedUsage 0a 0b 0c 0d 0e; usage 3 Other 01 01 01 01 01
		usage 3 CommittedUsage 01 01 01 01; usage 4 CommittedUsage 0a 0b 0c 0d ff
		usage 4 CommittedUsage 01 01 01 01 01; end 5 1 1)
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
	run -0 gc-filter --from 22 --to 22 in.tsv
	assert_cells gc 2
	run -0 gc-filter --gen 0 --gen 2 --type blocking --type foreground --reason 0 --reason 1 in.tsv
	assert_cells gc 1 3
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

@test "gc-filter takes a new gen 2 GC to mean that a background GC's end was lost" {
	filter < <(start 1 1 1 2 1; blocking 10 1 2 2)
	assert_cells gc 2
	assert_stderr_has 'left out 1 GC whose'
}

@test "gc-filter adds up every later stop of a background GC" {
	filter < <(suspend 10 1; stopped 11 1; start 12 1 1 2 1; restart 13 1
		suspend 20 2 6; stopped 22 2; restart 25 2; suspend 30 2 6; stopped 34 2; restart 40 2; end 50 2 1)
	assert_cells 'pause_ms suspend_ms' '18.0000|7.0000'
}

@test "gc-filter takes a background GC's gen 0 from the small ticks since the last GC" {
	filter < <(tick 1 1 0 7; start 2 1 1 0; global 2 1 0 1; heap 2 1 500 40; end 2 1 1; stats 2 1 0
		tick 3 1 0 100; tick 3 1 0 200; tick 3 1 1 5000
		start 4 1 2 2 1; end 5 2 2; stats 5 2 0; global 6 2 2 1; heap 6 2 900 0)
	assert_cells allocated_bytes 7 300
}

@test "gc-filter passes over events of a GC that began before the trace" {
	filter < <(usage 1 CommittedUsage 01 01 01 01 01; global 1 1 0 1; heap 1 1 5 5; stats 1 1 9
		restart 1 1; blocking 10 1 2 0)
	assert_cells 'gc heap_after_bytes heap_count committed_before_bytes' '2|40||'
}

@test "gc-filter gives sizes only to the GC that awaits them" {
	one=$(sizes 1 0 0 1 0 0)
	filter < <(start 1 1 1 0; global 2 1 1 7; stats 2 1 9; end 3 1 1; stats 3 5 9
		start 4 1 2 0; global 5 1 0 1; generations 5 1 "$one" "$one" "$one" "$one" "$one" "$one"
		heap 5 1 70 0; end 6 1 2)
	assert_cells 'heap_count heap_before_bytes heap_after_bytes' '||' '1|5|'
}

@test "gc-filter does not end a stop with a restart that belongs to another" {
	background() { suspend 10 1; stopped 11 1; start 12 1 1 2 1; restart 13 1; suspend 20 2 6; }
	for between in 'restart 21 5' 'suspend 21 2 0; restart 22 2' \
		'echo 21 2 perfpipe::EventsLost "{\"count\":1}"; restart 22 2'; do
		filter < <(background; eval "$between"; end 50 2 1)
		assert_cells pause_ms 3.0000
	done
	filter < <(background; stopped 21 2; suspend 30 1; stopped 31 1; start 32 1 2 2 1; restart 33 1
		restart 40 2; end 50 2 2)
	assert_cells 'gc pause_ms' '2|3.0000'
}

@test "gc-filter counts what it left out over all processes" {
	filter < <(end 1 2 4; blocking 10 1 6 0; tick 20 9/1 0 5)
	assert_stderr_has 'left out 1 GC whose'
}

@test "gc-filter fails when the trace has GCs and none is whole" {
	for half in 'end 1 2 4' 'start 2 1 5 0'; do
		filter < <($half)
		assert_trouble 'none with both its start and its end'
	done
}

@test "gc-filter tells of losses and of a cut, on the last row if they come after it" {
	lost() { echo "$1 1 perfpipe::EventsLost {\"count\":$2}"; }
	events "$(lost 1 2; blocking 10 1 1 0; lost 15 3; blocking 20 1 2 0; blocking 30 1 3 0; lost 40 7)" |
		sed 's/"nettrace"/&,"partial":"file"/; s/"complete":true/"complete":false,"cut":true/' >in.tsv
	run -0 gc-filter in.tsv
	assert_cells 'events_lost trace_cut' '2|0' '3|0' '7|1'
	run -0 gc-filter --to 15 in.tsv
	assert_cells 'events_lost trace_cut' '12|1'
}

@test "gc-filter writes a finished GC of either kind while its input is still open" {
	mkfifo input rows
	gc-filter input >rows 3>&- &
	filter=$!
	exec {from}<rows {to}>input
	next_gc() { read -r -t 20 -u "$from" number _ && assert_equal "$number" "$1"; }
	events "$(blocking 1 1 1 0)" | head -n -1 >&"$to"
	next_gc gc
	next_gc 1
	events "$(suspend 10 1; start 12 1 2 2 1; restart 13 1; end 20 2 2; stats 20 2 1; global 21 2 2 1
		heap 21 2 5 5)" | sed '1,2d;$d' >&"$to"
	next_gc 2
	events | tail -n 1 >&"$to"
	exec {to}>&-
	wait "$filter"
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
	for id in 5 14 29 33 35 200; do
		filter <<<"1 1 $id {}"
		assert_success
		assert_equal "${#lines[@]}" 1
	done
	filter < <(printf '1 1 %s {}\n' 0 15 143 199 206)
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

@test "the readers of events refuse a span that ends before it starts" {
	for program in gc-filter jit-filter span-filter counter-filter stack-symbolize; do
		run --separate-stderr $program --from 10 --to 5 /dev/null
		assert_trouble '--from is later than --to'
	done
}
