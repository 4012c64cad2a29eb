# launch-with-timeout beside timeout(1). Both run the program /bin/true, never a shell's own true.
# shellcheck disable=SC2016  # the scripts expand their own variables

for count in 1000 10000; do
	input "$count.tsv" "printf 'n\tcommand\n'; seq $count | sed 's|\$|\t/bin/true|'"
done

same_answer "exit statuses" \
	'for job in "exit 3" "kill \$\$" "sleep 9"; do launch-with-timeout -q 0.5 sh -c "$job" >row.tsv; echo $?; done' \
	'for job in "exit 3" "kill \$\$" "sleep 9"; do timeout 0.5 sh -c "$job"; echo $?; done 2>/dev/null'
same_answer "jobs that passed" \
	'launch-with-timeout -q 10 <1000.tsv | cut -f 2 | grep -c pass' \
	'for i in {1..1000}; do timeout 10 /bin/true && echo pass; done | grep -c pass'

race "1,000 jobs in a stream" timeout 1 \
	'launch-with-timeout -q 10 <1000.tsv' \
	'for i in {1..1000}; do timeout 10 /bin/true; done'
RUNS=9 race "1,000 lone commands" timeout 1 \
	'for i in {1..1000}; do launch-with-timeout 10 /bin/true; done' \
	'for i in {1..1000}; do timeout 10 /bin/true; done'

# The producer sets the pace of these; the limit is what it takes with no reader at all.
flood='sh -c "yes 0123456789 abcdefghijklmnopqrstuvwxyz | head -c 2000000000"'
race "2 GB of output, its tail kept" timeout,tail 1 \
	"launch-with-timeout 10m $flood" \
	"timeout 10m $flood | tail -c 16384"
RUNS=3 limit "2 GB of output, thrown away by its producer" "$flood >/dev/null"
RUNS=9 race "2 GB of output, searched" timeout,grep 1 \
	"launch-with-timeout --forbid 'Unhandled \w+' 10m $flood" \
	"timeout 10m $flood | { ! grep -P 'Unhandled \w+'; }"
memory "2 GB of output, three patterns" 10 \
	"launch-with-timeout --no-fail --expect Done --forbid Exception --tolerate Memory 10m $flood"

RUNS=3 scaling "10,000 jobs in a stream" \
	'launch-with-timeout -q 10 <1000.tsv' 'launch-with-timeout -q 10 <10000.tsv'
