# Six gates, by wall time and under --quieter, alone and beside a noisy neighbour: each kind of work
# with +2% at a threshold of 1%, and unchanged at 2%. Each has a BUDGET of 30 s. Up to 7 minutes.
# shellcheck source=tests/gate/tries.bash
source "$ROOT/tests/gate/tries.bash"

# six_gates TITLE [OPTION]
six_gates() {
	local kind
	for kind in cpu mem sys; do
		try_gate "$1, +2%" --budget "${BUDGET:-30}" "${@:2}" --threshold 1% "./work $kind 100" "./work $kind 102"
		try_gate "$1, unchanged" --budget "${BUDGET:-30}" "${@:2}" --threshold 2% "./work $kind 100" "./work $kind 100"
	done
}

build_work
"${CC:-cc}" -O2 -o neighbour "$ROOT/tests/gate/neighbour.c"
start_tries
six_gates 'alone, wall time'
six_gates 'alone, --quieter' --quieter
./neighbour 400 &
neighbour=$!
six_gates 'neighbour, wall time'
six_gates 'neighbour, --quieter' --quieter
kill "$neighbour" || true
report_tries
