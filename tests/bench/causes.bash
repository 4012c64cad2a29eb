# How often stack-diff names the right method on real recordings, and how it grows with its input.
#
# To keep this short, the tries do not record anew. A pool of $POOL runs of the unchanged program, and
# as many in which Render adds a tenth to the whole, is recorded by turns. Each try draws five runs a
# side from it, with a fixed seed, so the tries share runs and are not independent.
# shellcheck shell=bash disable=SC2016  # the scripts in quotes are awk's

scenes=$("$ROOT/tests/dotnet/build" scenes)

# record TRACER keeps each run's stacks as TRACER/EXTRA-RUN.
record() {
	local run extra
	mkdir -p "$1"
	for ((run = 1; run <= ${POOL:-15}; run++)); do
		for extra in 0 30; do
			input "$1/$extra-$run" "rm -rf out &&
				launch-with-timeout --quiet --trace $1 --dir out 2m dotnet '$scenes' cpu $extra |
				tsv-where --columns trace_file | sed 1d | xargs stack-fold --tidy --state running" 2>>record.log
		done
	done
}

# try TRACER EXTRA SEED compares five unchanged runs with five others that have that extra work.
try() {
	local side run
	rm -rf base cand && mkdir base cand
	awk -v count="${POOL:-15}" -v seed="$3" 'BEGIN {
		srand(seed)
		for (run = 1; run <= count; run++) print rand(), run
	}' | sort -n | awk -v extra="$2" 'NR <= 10 { print NR <= 5 ? "base 0-" $2 : "cand " extra "-" $2 }' |
		while read -r side run; do cp "$1/$run" "$side"; done
	stack-diff --no-fail base cand
}

for tracer in cpu perf; do
	record "$tracer"
	first=0 quiet=0
	for seed in {1..100}; do
		try "$tracer" 30 "$seed" >changed.tsv
		try "$tracer" 0 "$seed" >unchanged.tsv
		((first += $(awk -F '\t' 'NR == 2 { print $1 ~ /Render$/ }' changed.tsv))) || true
		grep -q $'\tregression\t' unchanged.tsv || ((++quiet))
	done
	printf '%-46s %3d of 100, bar 90%s\n' "--trace $tracer: the cause is ranked first" "$first" \
		"$( ((first >= 90)) || echo '  MISSED')"
	printf '%-46s %3d of 100, bar 95%s\n' "--trace $tracer: unchanged code has no regression" "$quiet" \
		"$( ((quiet >= 95)) || echo '  MISSED')"
done

# Distinct stacks of eight frames, among 6,000 functions. Step3 weighs `extra` more.
stacks='BEGIN {
	srand(extra + 1)
	for (i = 0; i < count; i++) {
		printf "Main;Step%d", i % 10
		for (depth = 0; depth < 6; depth++)
			printf ";Layer%d_%d", depth, int(i / 10 ^ depth) % 10 * 100 + i * (depth + 7) % 97
		print "", int((100 + rand() * 10) * (i % 10 == 3 ? 1 + extra : 1))
	}
}'
for count in 100000 1000000; do
	input "base-$count" "mawk -v count=$count -v extra=0 '$stacks'"
	input "cand-$count" "mawk -v count=$count -v extra=1 '$stacks'"
done
same_answer 'the cause among a million stacks' \
	'stack-diff --no-fail base-1000000 cand-1000000 | sed -n 2p | cut -f 1' 'echo Step3'
RUNS=3 scaling 'stack-diff, a million stacks a side' \
	'stack-diff --no-fail base-100000 cand-100000' 'stack-diff --no-fail base-1000000 cand-1000000'
