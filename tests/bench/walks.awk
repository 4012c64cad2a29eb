# Prints a Go program. `go run walks.go COUNT` writes a pprof file of the allocations of that many
# walks, each of twenty random steps among 500 functions.
BEGIN {
	print "package main"
	print "import (\"math/rand\"; \"os\"; \"runtime\"; \"runtime/pprof\"; \"strconv\")"
	print "var steps []func(int)"
	print "var kept []byte"
	print "func main() {"
	print "runtime.MemProfileRate = 1"
	print "for n, _ := strconv.Atoi(os.Args[1]); n > 0; n-- { steps[rand.Intn(len(steps))](20) }"
	print "runtime.GC()"
	print "pprof.Lookup(\"allocs\").WriteTo(os.Stdout, 0)"
	print "}"
	for (step = 1; step <= 500; step++) {
		printf "func step%d(n int) { if n > 0 { steps[rand.Intn(len(steps))](n - 1) }", step
		printf " else { kept = make([]byte, %d) } }\n", step * 16
		printf "func init() { steps = append(steps, step%d) }\n", step
	}
}
