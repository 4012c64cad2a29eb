# A large pprof file, summed by function. Go's runtime writes it: the allocations of 200,000 walks
# of twenty random steps among 500 functions.
# shellcheck shell=bash

{
	echo 'package main
import ("math/rand"; "os"; "runtime"; "runtime/pprof")
var steps []func(int)
var kept []byte
func main() {
	runtime.MemProfileRate = 1
	for i := 0; i < 200000; i++ { steps[rand.Intn(len(steps))](20) }
	runtime.GC()
	pprof.Lookup("allocs").WriteTo(os.Stdout, 0)
}'
	for step in {1..500}; do
		echo "func step$step(n int) { if n > 0 { steps[rand.Intn(len(steps))](n - 1) } else { kept = make([]byte, $step * 16) } }"
		echo "func init() { steps = append(steps, step$step) }"
	done
} >walks.go
input walks.pprof 'go run walks.go'

ours='stack-fold --by function --event alloc_space walks.pprof'
theirs='go tool pprof -top -nodefraction 0 -unit B walks.pprof'
same_answer 'pprof by function' "$ours | awk '/^main.step/ { print \$1, \$2, \$3 }' | sort" \
	"$theirs | awk '\$6 ~ /^main.step/ { gsub(/B/, \"\"); print \$6, \$1, \$4 }' | sort"
RUNS=3 race 'pprof, 200,000 stacks summed by function' 'go tool pprof' 5 "$ours" "$theirs"
