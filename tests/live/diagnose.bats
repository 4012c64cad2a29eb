# perfpipe diagnose on tests/dotnet/faults, whose faults are planted.
# shellcheck disable=SC2154  # service.bash reads $service
load ../helpers
load ../service

setup() {
	need dotnet wrk curl
	cd "$BATS_TEST_TMPDIR" || return
	dotnet "$(dotnet_program faults)" --urls http://127.0.0.1:0 >service.log 2>&1 3>&- &
	service=$!
	await grep -qs 'listening on' service.log
	url=$(sed -n 's/.*listening on: //p' service.log)
	get api/healthy/first
}

teardown() {
	stop_service
}

# first_finding PATH CONNECTIONS EXPECTED [SECONDS]
first_finding() {
	perfpipe diagnose --no-fail --out out "$service" -- wrk -t 1 -c "$2" -d "${4:-2}" "$url/api/$1"
	assert_equal "$1: $(sed -n 2p out/findings.tsv | cut -f 1,4 | xargs)" "$1: $3"
}

@test "each fault is the first finding, with its method, and the healthy route has none" {
	first_finding healthy/x 4 none
	first_finding print 6 'await DeskController.TakePrinter'
	first_finding compute 1 'cpu DeskController.Spin'
	first_finding validate 1 'exceptions DeskController.Validate'
	first_finding litter 2 'gc DeskController.Litter'
	first_finding book 6 'lock DeskController.Book'
	first_finding sleep 8 'starvation DeskController.Sleep'
	await traces_running 0
}

@test "sync over async is the blocked pool's fault, and not that of the call" {
	first_finding block 8 'starvation DeskController.Block'
}

@test "a hang is found at its await, and a deadlock with its cycle" {
	first_finding listen 1 'hang DeskController.Listen' 3
	perfpipe diagnose --no-fail --out out "$service" -- wrk -t 1 -c 2 -d 4 "$url/api/transfer"
	grep -qE '^hang.*A deadlock: .*(Transfer.*Refund|Refund.*Transfer)' out/findings.tsv
}

@test "the parts of a request are within 10% of what its own stopwatch says" {
	get api/mixed
	nettrace-record --pid "$service" --trace requests,waits,cpu -o trace -- \
		curl --silent --noproxy '*' "$url/api/mixed?[1-5]" >truth
	span-explain trace | tsv-where route=/api/mixed |
		tsv-stats sum:running_ms sum:await_ms sum:call_ms sum:blocked_ms sum:queue_ms sum:duration_ms | tail -n 1 >parts
	# The laps include waits in the pool's queue, and leave out the framework's own running.
	awk 'NR == FNR { for (i = 1; i <= 4; i++) truth[i] += $i; next }
		{ truth[1] = $6 - truth[2] - truth[3] - truth[4] }
		{ for (i = 1; i <= 4; i++) { print $i, truth[i]; bad += $i > 1.1 * truth[i] || $i + $5 < 0.9 * truth[i] } }
		END { exit bad }' truth parts
}
