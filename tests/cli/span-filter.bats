# shellcheck disable=SC2154  # bats sets $stderr
load ../helpers
load ../events

HOST=Microsoft.AspNetCore.Hosting
BRIDGE=Microsoft-Diagnostics-DiagnosticSource:9:Event

# spans 'TIME THREAD KIND PAYLOAD [ACTIVITY]'... runs the filter on those events.
spans() {
	events "$@" | sed '1s/stack$/activity/' >events.tsv
	run --separate-stderr span-filter events.tsv
}

# request_start TIME THREAD ACTIVITY PATH, and so on.
request_start() { echo "$1 $2 $HOST:3:RequestStart $(fields method=GET path="$4") $3"; }
request_stop() { echo "$1 $2 $HOST:4:RequestStop {} $3"; }
bridged() { echo "$1 $2 $BRIDGE {\"Arguments\":[{\"Key\":\"$4\",\"Value\":\"$5\"}]} $3"; }

@test "a recorded service has its requests, by path and status, and its call" {
	run --separate-stderr span-filter "$SAMPLES/service.nettrace.zst"
	assert_success
	assert_line --index 0 "$(table 'start_ms|duration_ms|name|detail|code|gc_pause_ms|id|parent|route|ended|traits')"
	assert_equal "$(cells 'name detail code' | grep -v ^System | sed 's/:[0-9][0-9]*//' | sort | uniq -c | xargs)" \
		"1 call|GET http://127.0.0.1/slow|200 3 request|GET /broken|500 1 request|GET /call|200 \
20 request|GET /fast|200 2 request|GET /gc|200 1 request|GET /hang| 1 request|GET /orders/3|200 \
5 request|GET /slow|200"
}

@test "a trace, its events and its subset give the same rows" {
	span-filter "$SAMPLES/service.nettrace.zst" >direct
	nettrace-to-tsv "$SAMPLES/service.nettrace.zst" | span-filter | cmp - direct
	nettrace-to-tsv --only spans "$SAMPLES/service.nettrace.zst" | span-filter | cmp - direct
}

@test "spans that overlap and change threads are matched by activity" {
	spans "$(request_start 1 1 a /a)" "$(request_start 2 1 b /b)" "$(request_start 3 8/1 a /other)" \
		"$(bridged 4 2 a status 404)" "$(request_stop 5 2 a)" "$(bridged 6 2 b status 200)" \
		"$(request_stop 9 1 b)" "$(request_stop 10 8/1 a)"
	assert_cells 'start_ms duration_ms detail code' '1.0000|4.0000|GET /a|404' \
		'2.0000|7.0000|GET /b|200' '3.0000|7.0000|GET /other|'
	assert_stderr_has 'requests without a code, and perhaps without their route and queries: 1; another recording'
	run --separate-stderr span-filter --pid 7 --from 2 events.tsv
	assert_cells detail 'GET /b'
	assert_equal "$stderr" ''
}

@test "seeded spans in any interleaving each get their own duration" {
	awk 'BEGIN { srand(14); for (i = 1; i <= 300; i++) {
		start = int(rand() * 500); took = 1 + int(rand() * 400)
		print start, int(rand() * 4), "My:1:JobStart {\"took\":" took "}", "a" i
		print start + took, int(rand() * 4), "My:2:JobStop {}", "a" i } }' | sort -s -n -k 1,1 >lines
	spans "$(<lines)"
	assert_equal "$(cells 'duration_ms detail' | grep -cE '^([0-9]+)\.0000\|\{"took":\1\}$')" 300
}

@test "a span that never stops lasts until the end, with a warning; a stop without a start is a warning" {
	spans "$(request_stop 1 1 z)" "$(request_start 2 1 a /hung)" "$(request_start 3 1 b /b)" \
		"$(request_stop 4 1 b)"
	assert_success
	assert_cells 'duration_ms detail ended' '1.0000|GET /b|1' '997.0000|GET /hung|0'
	assert_stderr_has 'never stopped, and so last until the end: 1'
	assert_stderr_has 'start is not in the trace, and so have no row: 1'
}

@test "gc_pause_ms is the overlap with GC pauses, and not with the sampler's" {
	spans "$(request_start 0 1 a /both)" '1 5 9 {"Reason":0}' '2 5 3 {}' \
		'10 2 9 {"Reason":1}' '11 5 9 {"Reason":0}' '12 5 3 {}' "$(request_start 13 1 b /within)" \
		'14 2 3 {}' '15 8/2 9 {"Reason":1}' '20 3 9 {"Reason":6}' "$(request_stop 22 1 b)" '25 3 3 {}' \
		"$(request_stop 30 1 a)"
	assert_cells 'detail gc_pause_ms' 'GET /within|3.0000' 'GET /both|9.0000'
}

@test "a call has its method, address and status, also when it is redirected or fails" {
	address=$(fields scheme=https host=example.test port=443 pathAndQuery=/x)
	spans "1 1 System.Net.Http:1:RequestStart $address a" "$(bridged 2 1 a method POST)" \
		"$(bridged 3 1 a method GET)" '4 2 System.Net.Http:2:RequestStop {"statusCode":-1} a'
	assert_cells 'name detail code' 'call|POST https://example.test:443/x|-1'
}

@test "spans without an activity id nest on their thread, with a warning" {
	spans '1 1 My:1:StepStart {"n":1}' '2 2 My:1:StepStart {"n":2}' '3 1 My:1:StepStart {"n":3}' \
		'4 1 My:2:StepStop {}' '6 1 My:2:StepStop {}' '9 2 My:2:StepStop {}'
	assert_cells 'name detail duration_ms' 'My/Step|{"n":3}|1.0000' 'My/Step|{"n":1}|5.0000' \
		'My/Step|{"n":2}|7.0000'
	assert_stderr_has 'matched only by thread: 3'
}

@test "the opcode tells a start from a stop when their names do not" {
	events '1 1 My:1:Load {} a' '2 1 My:1:Load {} a' '3 1 My:3:BeginSave {} b' '5 2 My:4:EndSave {} b' |
		sed '1s/stack$/activity\topcode/; 2,$s/$/\t/; 3s/$/start/; 4s/$/stop/; 5s/$/start/; 6s/$/stop/' >events.tsv
	run span-filter events.tsv
	assert_cells 'name duration_ms' 'My/Load|1.0000' 'My/Save|2.0000'
}

# path DIGITS makes an activity id of the runtime's kind.
path() { printf '%-24s5db3b059' "$1" | tr ' ' 0; }

@test "a span's parent is the one whose activity holds its own, and not one whose number starts alike" {
	address=$(fields scheme=http host=h port=80 pathAndQuery=/x)
	spans "$(request_start 1 1 "$(path 1d0001)" /256)" "$(request_start 2 1 "$(path 1d0010)" /4096)" \
		"3 1 System.Net.Http:1:RequestStart $address $(path 1d001010)" "4 1 My:1:StepStart {} $(path 1d001012)" \
		"5 1 My:1:StepStart {} $(path 1d000130)" "6 1 My:1:StepStart {} $(path 1d001110)"
	assert_cells 'id parent' '1|' '2|' '3|2' '4|3' '5|1' '6|'
}

@test "a call that another call's start has cut off still gets its stop" {
	call() { echo "$1 1 System.Net.Http:1:RequestStart $(fields scheme=http host=h port=80 pathAndQuery="$3") $(path "$2")"; }
	answer() { echo "$1 1 System.Net.Http:2:RequestStop {\"statusCode\":$3} $(path "$2")"; }
	spans "$(request_start 1 1 "$(path 11)" /)" "$(call 10 111 /orders)" "$(call 11 112 /token)" \
		"$(answer 20 112 201)" "$(answer 80 11 200)" "$(request_stop 81 1 "$(path 11)")"
	assert_cells 'duration_ms code parent' '9.0000|201|1' '70.0000|200|1' '80.0000||'
}

@test "a route has names for the values in its path, and keeps nothing that may be a secret" {
	routed() { request_start "$1" 1 "a$1" "$2"; (($# == 2)) || bridged "$1" 1 "a$1" route "$3"; }
	spans "$(routed 1 /users/ann/orders/7 '[name,~ann],[n,~7],[controller,~users]')" \
		"$(routed 2 /files/a/b.txt '[rest,~a/b.txt]')" "$(routed 3 /api/v2/reset/opensesame)" \
		"$(routed 4 /Hook/A%20b '[key,~A~b]')" "$(routed 5 /)" "$(routed 6 /a/b '')" \
		"7 1 System.Net.Http:1:RequestStart $(fields scheme=https host=h port=443 'pathAndQuery=/bot1:K/send?key=K') c"
	assert_cells route '/users/{name}/orders/{n}' '/files/{rest}' '/api/v2/reset/{id}' '/Hook/{id}' / /a/b \
		'https://h:443/{id}/{id}'
}

@test "a query is a span of its request, once, and its route has no literals" {
	query() { echo "$1 1 $BRIDGE {\"SourceName\":\"$2\",\"Arguments\":[{\"Key\":\"sql\",\"Value\":\"$4\"},{\"Key\":\"id\",\"Value\":\"$3\"}]} a"; }
	ef=Microsoft.EntityFrameworkCore
	spans "$(request_start 1 1 a /)" "$(query 2 $ef x "SELECT~t1.a~--~K\\u000aWHERE~b='K''K'~AND~c>1.5e3")" \
		"$(query 3 SqlClient y same)" "$(query 4 $ef z 'SET~a=\u0022K\u0022,~b=$q$K$q$/*K*/,~c=$1')" \
		"$(bridged 5 1 a sql_end y)" "$(bridged 6 1 a sql_end x)" "$(bridged 9 1 a sql_end z)" "$(request_stop 9 1 a)"
	assert_cells 'name duration_ms parent route' 'sql|4.0000|1|SELECT t1.a WHERE b=? AND c>?' \
		'sql|5.0000|1|SET a= ?, b=? , c=$?' 'request|8.0000||/'
}

@test "a trace without spans is an error" {
	run --separate-stderr span-filter "$SAMPLES/base/1.nettrace.zst"
	assert_trouble 'no span started; record requests with --trace requests'
}
