# For the tests, through helpers.bash, and for the benchmarks, which run without bats.

# await COMMAND... tries it until it succeeds, for about a minute.
await() {
	for _ in {1..3000}; do
		"$@" && return
		sleep 0.02
	done
	echo "never true: $*" >&2
	return 1
}
