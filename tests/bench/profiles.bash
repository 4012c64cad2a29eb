# How profile-to-tsv grows with each format, and job-explain with its profiles. A profile of COUNT
# has that many distinct stacks, which branch three ways at each level, among COUNT / 20 functions.
# shellcheck shell=bash
# shellcheck disable=SC2016  # scripts are written for later

# profile FORMAT COUNT [SLOWER] gives the last function that many more samples.
profile() {
	mawk -v format="$1" -v count="$2" -v slower="${3:-0}" -f "$ROOT/tests/bench/profiles.awk"
}
export -f profile

for each in cpuprofile:300000 heapprofile:200000 sampled:500000 evented:1000000 callgrind:100000 jfr:100000; do
	format=${each%:*} count=${each#*:}
	input "small.$format" "profile $format $((count / 10))"
	input "large.$format" "profile $format $count"
	RUNS=1 scaling "profile-to-tsv, $format, $count stacks" \
		"profile-to-tsv small.$format" "profile-to-tsv large.$format"
done

mawk -f "$ROOT/tests/bench/walks.awk" >walks.go
input small.pprof 'go run walks.go 20000'
input large.pprof 'go run walks.go 200000'
RUNS=1 scaling 'profile-to-tsv, pprof, 200000 stacks' 'profile-to-tsv small.pprof' 'profile-to-tsv large.pprof'

# The job stands in for Node, and leaves a profile where the launcher asks for one.
mkdir -p bin
printf '#!/bin/sh\nexit 1\n' >bin/perf
printf '%s\n' '#!/bin/sh' 'hook=${NODE_OPTIONS#*\"}' 'cp "$1" "${hook%/*}/trace.cpuprofile"' >bin/runtime
chmod +x bin/*
printf 'case\tmetric\tstatus\tmessage\tverdict\tbase\tcand\na\tcpu_s\tfail\t\tregression\t1\t1.5\n' >regression.tsv
for count in 5000 50000; do
	input "base-$count" "profile cpuprofile $count"
	input "cand-$count" "profile cpuprofile $count $((count * 2))"
	printf 'case\tvariant\tcommand\na\tbase\truntime base-%d\na\tcand\truntime cand-%d\n' $count $count >"jobs-$count"
done
explain='PATH=$PWD/bin:$PATH job-explain --no-fail --dir why regression.tsv'
same_answer 'the cause' "$explain <jobs-5000 | sed -n 2p | grep -o 'slow, [^ ]*'" 'echo slow, /app/m0.js:251'
RUNS=1 scaling 'job-explain, 50000 stacks a run' "$explain <jobs-5000" "$explain <jobs-50000"
