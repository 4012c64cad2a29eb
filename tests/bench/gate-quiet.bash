# job-gate live, with the quieter measures. About a minute.
# shellcheck source=tests/gate/tries.bash
source "$ROOT/tests/gate/tries.bash"

build_work
start_tries
for try in $(seq "${TRIES:-9}"); do
	work="./work $(kind_for "$try")"
	for percent in 100 110; do
		try_gate "--share-core +$((percent - 100))%" --share-core "$work 100" "$work $percent"
		((try <= 3)) || continue # a count is the same each time
		try_gate "valgrind +$((percent - 100))%" --metrics instructions 'launch-with-timeout --quiet --count valgrind 1m' \
			< <(job-matrix --variant "base=$work 100" --variant "cand=$work $percent")
	done
done
report_tries
