# Hangs that began before anything was recorded, on each runtime.
# shellcheck disable=SC2154  # service.bash sets $dotnet
load ../helpers
load ../service

teardown() {
	stop_service
}

dump_tells() {
	use_dotnet "$1"
	scenes=$(dotnet_program scenes)
	table 'name|command' "locks|$dotnet $scenes deadlock" "awaits|$dotnet $scenes await" |
		launch-with-timeout -q -j 2 --no-fail --dump-timeout 1m --dir out 3 >/dev/null
	# Numbers become the methods that those threads are in.
	output=$(awk '$1 == "thread" { id = $2 } /at Scenes/ && !(id in at) { at[id] = $2 }
		NR > FNR && /^  (deadlock|thread .* holds)/ { for (i = 1; i <= NF; i++) if ($i in at) $i = at[$i]; print }' \
		out/*locks/dump.txt{,} | sed 's/thread Scenes.//g')
	assert_equal "$(sort -f <<<"$output")" 'Audit() waits for a lock that Pay() holds
deadlock: Pay() -> Refund() -> Pay()
Pay() waits for a lock that Refund() holds
Refund() waits for a lock that Pay() holds'
	assert_equal "$(grep -A 2 'async stack' out/*awaits/dump.txt | xargs)" \
		'async stack (1), which awaits a TaskNode at Scenes.SaveBatch at Scenes.Import'
}

# diagnose [OPTION...] leaves the findings in $output, under a load of healthy requests.
diagnose() {
	perfpipe diagnose --no-fail --out out "$@" "$service" -- \
		"curl --silent --noproxy '*' '$url/api/healthy/[1-20]' >/dev/null; sleep 2"
	output=$(tsv-where 'finding~^(hang|leak|unjudged)$' out/findings.tsv)
}

are_stuck() {
	[[ $(grep -cx stuck service.log) == "$1" ]]
}

diagnose_tells() {
	need curl
	use_dotnet "$1"
	"$dotnet" "$(dotnet_program faults)" --urls http://127.0.0.1:0 >service.log 2>&1 3>&- &
	service=$!
	await grep -qs 'listening on' service.log
	url=$(sed -n 's/.*listening on: //p' service.log)
	get api/healthy/first
	diagnose --heap
	assert_cells finding

	get api/listen 3>&- &
	get api/transfer 3>&- &
	get api/transfer 3>&- &
	await are_stuck 3
	diagnose
	assert_cells finding hang unjudged
	assert_output --regexp 'A deadlock: .*(Transfer.*Refund|Refund.*Transfer)'
	assert_output --partial '3 connections have had no answer'
	diagnose --heap
	assert_output --regexp 'DeskController.Listen awaits .* 1 request there'
}

@test ".NET 6: the dump has lock owners, their cycle and awaiting methods" {
	dump_tells 6
}

@test ".NET 8: the dump has lock owners, their cycle and awaiting methods" {
	dump_tells 8
}

@test ".NET 10: the dump has lock owners, their cycle and awaiting methods" {
	dump_tells 10
}

@test ".NET 6: diagnose finds older hangs, and none in a healthy service" {
	diagnose_tells 6
}

@test ".NET 8: diagnose finds older hangs, and none in a healthy service" {
	diagnose_tells 8
}

@test ".NET 10: diagnose finds older hangs, and none in a healthy service" {
	diagnose_tells 10
}
