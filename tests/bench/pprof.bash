# A large pprof file, summed by function. Go's runtime writes it.
# shellcheck shell=bash

mawk -f "$ROOT/tests/bench/walks.awk" >walks.go
input walks.pprof 'go run walks.go 200000'

ours='stack-fold --by function --event alloc_space walks.pprof'
theirs='go tool pprof -top -nodefraction 0 -unit B walks.pprof'
same_answer 'pprof by function' "$ours | awk '/^main.step/ { print \$1, \$2, \$3 }' | sort" \
	"$theirs | awk '\$6 ~ /^main.step/ { gsub(/B/, \"\"); print \$6, \$1, \$4 }' | sort"
RUNS=3 race 'pprof, 200,000 stacks summed by function' 'go tool pprof' 5 "$ours" "$theirs"
