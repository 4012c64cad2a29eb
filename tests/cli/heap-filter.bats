load ../helpers
load ../events

# bulk ID INDEX 'FIELD...' 'VALUE...'... writes an event with a record for each list of values.
bulk() {
	local names record list='' values i
	read -ra names <<<"$3"
	for record in "${@:4}"; do
		read -ra values <<<"$record"
		for i in "${!names[@]}"; do values[i]=${names[i]}=${values[i]}; done
		list+=${list:+,}$(fields "${values[@]}")
	done
	echo "1 1 $1 {\"Index\":$2,\"Values\":[$list]}"
}

types() { bulk 15 0 'TypeID Name' "$@"; }
nodes() { bulk 18 "$1" 'Address Size TypeID EdgeCount' "${@:2}"; }
edges() { bulk 19 "$1" Value "${@:2}"; }
roots() { bulk 16 0 'RootedNodeAddress GCRootKind GCRootFlag' "$@"; }
statics() { bulk 38 0 'ObjectID TypeID FieldName' "$@"; }
END='2 1 2 {}'

snapshot() {
	events "$(types '1 App.Item' '2 List[Item]' '3 Node' '4 Entry')" "$@" >events.tsv
}

filter() {
	run --separate-stderr heap-filter "$@" events.tsv
}

@test "a recorded heap has its leaked objects, and the field that holds them" {
	run heap-filter "$SAMPLES/heap-after.nettrace.zst"
	assert_line --index 0 "$(table 'type|object_count|total_bytes')"
	assert_line "$(table 'LeakedSession|2100|50400')"
	run heap-filter --roots Scenes+LeakedSession "$SAMPLES/heap-after.nettrace.zst"
	# shellcheck disable=SC2016
	assert_table 'stack|weight|object_count|traits' \
		'static sessions;System.Collections.Generic.List`1[Scenes+LeakedSession];LeakedSession[];LeakedSession|50400|2100|weight=bytes'
	flame-emit <<<"$output" | grep -q 'static sessions'
}

@test "a trace, its events and its subsets give the same rows" {
	trace=$SAMPLES/heap-after.nettrace.zst
	heap-filter "$trace" >types.tsv
	heap-filter --roots String "$trace" >roots.tsv
	nettrace-to-tsv "$trace" | heap-filter | cmp - types.tsv
	nettrace-to-tsv --only roots "$trace" | heap-filter | cmp - types.tsv
	nettrace-to-tsv "$trace" | heap-filter --roots System.String | cmp - roots.tsv
	assert_equal "$(tsv-stats sum:object_count sum:weight roots.tsv | tail -n 1 | cut -f 1,2)" \
		"$(grep -P '^System.String\t' types.tsv | cut -f 2,3)"
	pipeline "nettrace-to-tsv --only heap $trace | heap-filter --roots String"
	assert_trouble 'use --only roots'
}

@test "types of one name share a row, the largest first; only the first snapshot counts" {
	snapshot "$END" "$(nodes 0 '8 24 1 0' '16 40 4 0')" "$(nodes 1 '24 30 5 0' '32 24 1 0' '40 9 6 0')" \
		"$(types '5 Entry')" "$END" "$(nodes 0 '8 24 1 0')" "$END"
	filter
	assert_table 'type|object_count|total_bytes' 'Entry|2|70' 'App.Item|2|48' '[type 0x6]|1|9'
	assert_stderr_has 'names went to another trace of the process: 1'
}

@test "only the walk of the forced GC counts, with the names from the walks before it" {
	young=("$(statics '16 4 old')" "$(nodes 0 '8 24 1 1' '16 24 4 0')" "$(edges 0 16)")
	snapshot "${young[@]}" '1 1 2 {"Depth":0}' \
		'1 1 1 {"Depth":2,"Reason":4,"Type":1}' "${young[@]}" '1 1 2 {"Depth":2}' \
		'1 1 1 {"Depth":2,"Reason":1,"Type":0}' "$(nodes 0 '16 24 1 0')" '1 1 2 {"Depth":2}'
	filter
	assert_table 'type|object_count|total_bytes' 'App.Item|1|24'
	filter --roots Item
	assert_cells stack '[no root];App.Item'
}

@test "a snapshot with lost events, a missing part or no end is an error, never a smaller heap" {
	snapshot "$(nodes 0 '8 24 1 0')" "$END" '3 1 perfpipe:0:EventsLost {"count":1}'
	filter
	assert_trouble 'events were lost, so the heap would look smaller'
	refute_output --partial App.Item
	snapshot "$(nodes 0 '8 24 1 0')" "$(nodes 2 '16 24 1 0')" "$END"
	filter
	assert_trouble 'events.tsv:5: events were lost'
	snapshot "$(nodes 0 '8 24 1 0')"
	filter
	assert_trouble 'cut short'
	snapshot "$(nodes 0 '8 24 1 2')" "$(edges 0 8)" "$END"
	filter --roots Item
	assert_trouble 'references do not match its objects'
	snapshot "$END"
	filter
	assert_trouble 'no heap snapshot'
}

@test "a static field is blamed before a shorter path, and a weak handle never" {
	snapshot "$(statics '8 2 cache;old')" "$(roots '16 0 0' '24 0 0' '24 2 2' '32 2 2' '40 1 0' '48 2 1')" \
		"$(nodes 0 '8 32 2 1' '16 5 1 0' '24 4 1 0' '32 3 1 0' '40 2 1 0' '48 1 1 0')" "$(edges 0 16)" "$END"
	filter --roots Item
	assert_cells 'stack weight' 'static cache:old;List[Item];App.Item|5' '[local variable];App.Item|4' \
		'[no root];App.Item|3' '[finalizer queue];App.Item|2' '[handle];App.Item|1'
	filter --roots tem
	assert_trouble 'no object has the type "tem"'
}

@test "a key of a ConditionalWeakTable holds its values" {
	snapshot "$(statics '8 3 key')" "$(nodes 0 '8 24 3 0' '16 24 1 0' '24 24 1 0')" \
		"$(bulk 17 0 'GCKeyNodeID GCValueNodeID' '8 16' '8 24')" "$END"
	filter --roots Item
	assert_cells 'stack object_count' 'static key;Node;App.Item|2'
}

@test "a path that repeats is folded, and one that only meets a type again is not" {
	snapshot "$(statics '1 3 ring')" \
		"$(nodes 0 '1 24 3 1' '2 24 4 2' '3 24 3 2' '4 24 4 2' '5 24 1 0' '6 24 1 0' '7 24 1 0')" \
		"$(edges 0 2 3 5)" "$(edges 1 4 6 1 7)" "$END"
	filter --roots Item
	assert_cells 'stack object_count' 'static ring;Node;Entry;App.Item|2' \
		'static ring;Node;Entry;Node;App.Item|1'
	run heap-filter --roots Link "$SAMPLES/heap-after.nettrace.zst"
	assert_cells 'stack object_count' 'static chain;Link|1000'
}

# waiting OUTER AWAITED: the method OUTER awaits Shop.Pay as MVC does, and that a debug build's Shop.Save.
waiting() {
	# shellcheck disable=SC2016
	local box='AsyncStateMachineBox`1[Map[A,B],'
	snapshot "$(types "5 $box$1]" "6 ${box}Shop+<Pay>d__1\`1[K,V]]" "7 ${box}Shop+<Save>d__2]" '8 <Save>d__2' "9 $2" "${@:3}")" \
		"$(types '11 System.Runtime.CompilerServices.TaskAwaiter')" \
		"$(nodes 0 '3 10 7 2' '2 10 6 4' '1 10 5 3' '4 1 8 2' '5 1 9 1' '6 1 1 0' '7 10 6 1' '8 1 11 1')" \
		"$(edges 0 2 4 1 6 2 3 1 8 6 3 5 3 6 2)" "$END"
}

@test "a chain of awaits goes inwards to what is awaited, and an ended method has none" {
	waiting 'App+<Main>d__0' TaskNode
	filter --awaits
	assert_cells 'stack weight object_count' 'App.Main;Shop.Pay;Shop.Save;TaskNode|30|1'
}

@test "a chain in both snapshots is a hang, unless it is meant to wait" {
	host='10 Microsoft.Extensions.Hosting.Internal.Host'
	while read -r outer awaited has_host expected; do
		waiting "$outer" "$awaited" "$([[ $has_host == yes ]] && echo "$host" || echo '10 Other')"
		filter --since events.tsv
		assert_equal "$outer $awaited $(cells 'finding where')" "$outer $awaited $expected"
	done <<-'END'
		Microsoft.HttpProtocol+<ProcessRequests>d__1 DelayPromise yes hang|Shop.Save
		Microsoft.HttpProtocol+<ProcessRequests>d__1 ManagedWebSocket yes
		Program+<<Main>$>d__0 TaskNode yes hang|Shop.Save
		Worker+<ExecuteAsync>d__0 TaskNode yes
		Worker+<ExecuteAsync>d__0 DelayPromise no
		Worker+<ExecuteAsync>d__0 TaskNode no hang|Shop.Save
	END
	filter --since "$SAMPLES/heap-before.nettrace.zst"
	assert_cells finding
}

@test "a leak is one finding for its root, and a heap that shrinks has none" {
	run heap-filter --since "$SAMPLES"/heap-{before,after}.nettrace.zst
	assert_cells 'finding status where' 'leak|fail|static sessions'
	assert_output --partial '> LeakedSession > System.Byte[].'
	run heap-filter --since "$SAMPLES"/heap-{after,before}.nettrace.zst
	assert_table 'finding|status|message|where'
}
