# job-gate's rule on the noise that it was tuned on, as suites of 20 cases.
# It times nothing, so the machine need not be quiet. TRIES=100 suites make a row, and four times as
# many an unchanged one. About a minute.
#
# The recordings in tests/data/noise are rounds of tests/gate/work.c on two shared cores: `alt` with
# one side after the other, and `samecore` with both together on one core.
# shellcheck source=tests/gate/replay.bash
source "$ROOT/tests/gate/replay.bash"

recordings=$ROOT/tests/data/noise
tries=${TRIES:-100}
for recording in 'alt wall_s 1' 'alt wall_s 2' 'samecore cpu_s 1'; do
	read -r name metric noise <<<"$recording"
	for change in +0 +3 +10 +15; do
		replay "$name, noise x$noise, $change%" "$recordings/$name.tsv.zst" "$metric" "$noise" $change $((tries * (change ? 1 : 4)))
	done
done
replay '15% faster, 1 run in 5 stalls' "$recordings/alt.tsv.zst" wall_s 1 +0 "$tries" -v gain=0.85 -v cand_stalls=0.2
replay '1 run in 10 stalls' "$recordings/alt.tsv.zst" wall_s 1 +0 "$tries" -v gain=1 -v cand_stalls=0.1
replay 'both stall, 1 run in 50' "$recordings/alt.tsv.zst" wall_s 1 +0 "$tries" -v gain=1 -v cand_stalls=0.02 -v base_stalls=0.02
