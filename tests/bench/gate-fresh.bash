# job-gate's rule on noise that it was not tuned on: rounds of tests/gate/work.c that are recorded here
# and now, alone and beside a noisy neighbour. ROUNDS=300 of each kind of work are unchanged, and half as
# many have +10%. Suites are then drawn from them as in gate-replay.bash. About nine minutes.
# shellcheck source=tests/gate/tries.bash
source "$ROOT/tests/gate/tries.bash"
# shellcheck source=tests/gate/replay.bash
source "$ROOT/tests/gate/replay.bash"

# record FILE [OPTION]
record() {
	local kind change
	printf 'benchmark\tvariant\titeration\twall_s\n' >"$1"
	for kind in cpu mem sys; do
		for change in 0 10; do
			job-gate --no-fail --runs $((${ROUNDS:-300} / (change ? 2 : 1))) --samples runs.tsv "${@:2}" \
				"./work $kind 100" "./work $kind $((100 + change))" >/dev/null
			tsv-where --columns variant,iteration,wall_s runs.tsv | sed "1d; s/^/$kind+$change\t/" >>"$1"
		done
	done
}

build_work
"${CC:-cc}" -O2 -o neighbour "$ROOT/tests/gate/neighbour.c"
record alone.tsv
./neighbour 900 &
neighbour=$!
record neighbour.tsv
record neighbour-quieter.tsv --quieter
kill "$neighbour" || true

tries=${TRIES:-100}
for name in alone neighbour neighbour-quieter; do
	replay "$name, +0%" "$name.tsv" wall_s 1 +0 $((4 * tries))
	replay "$name, +10%" "$name.tsv" wall_s 1 +10 "$tries"
done
