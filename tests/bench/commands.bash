# How the three commands and their steps grow, from a large real input to ten times that. Benchmarks
# only print a figure, so the time is perfpipe's own, and git's.
# shellcheck shell=bash
# shellcheck disable=SC2016  # scripts are written for later
export XDG_CACHE_HOME=$PWD/cache GIT_CONFIG_GLOBAL=/dev/null

# repository COMMITS FILES BENCHMARKS makes a folder of that name, joined by dashes. Two thirds of the
# way through its commits, the first benchmark slows down.
repository() {
	local folder=$1-$2-$3
	[[ ! -d $folder ]] || return 0
	git init -q -b main "$folder"
	mawk -v commits="$1" -v files="$2" -v benchmarks="$3" '
		function file(name, text) { printf "M 644 inline %s\ndata %d\n%s\n", name, length(text), text }
		BEGIN {
			for (i = 0; i < benchmarks; i++)
				suite = suite sprintf("  case%d: cat %s\n", i, i ? "idle" : "load")
			for (n = 1; n <= commits; n++) {
				printf "commit refs/heads/main\ncommitter bench <> %d +0000\ndata 0\n", 1700000000 + n
				file("note", n)
				file("load", "BenchmarkLoad 100 " (n > commits * 2 / 3 ? 130 : 100) " ns/op\nPASS\n")
				if (n > 1)
					continue
				file("idle", "BenchmarkIdle 100 7 ns/op\nPASS\n")
				file("perfpipe.yaml", "benchmarks:\n" suite)
				for (i = 0; i < files; i++)
					file("src/" i % 500 "/" i ".c", "int step" i "(void);\n")
			}
		}' | git -C "$folder" fast-import --quiet
	git -C "$folder" reset -q --hard
}

# stored FOLDER gives each of its commits the results of 50 cases.
stored() {
	git -C "$1" rev-parse -q --verify stored >/dev/null && return
	git -C "$1" log --reverse --format='%ct %H' | mawk -v cases=50 -f "$ROOT/tests/bench/stored.awk" |
		git -C "$1" fast-import --quiet
	git -C "$1" branch stored perf-data
}

# Every tenth row is a regression, with a cause and a commit in the files of those names.
comparison() {
	printf 'benchmark\tmetric\tstatus\tmessage\tverdict\tbase\tcand\tpct\tpct_low\tpct_high\n'
	seq "$1" | awk -v OFS='\t' '$1 % 10 { print "case" $1, "wall_s", "pass", "", "same", 1, 1, 0, -1, 1; next }
		{ print "case" $1, "wall_s", "fail", "", "regression", 1, 1.2, 20, 19, 21 }'
}

causes() {
	printf 'benchmark\texplains\tfunction\trank\tstatus\tmessage\n'
	seq 10 10 "$1" | awk -v OFS='\t' '{ print "case" $1, "wall_s", "step" $1, 1, "fail", "step" $1 " +10 ms" }'
}

commits() {
	printf 'benchmark\tmetric\tstatus\tmessage\tcommit\tsubject\n'
	seq 10 10 "$1" | awk -v OFS='\t' '{ print "case" $1, "wall_s", "pass", "abc" $1 " Copy", "abc" $1, "Copy" }'
}

# history COUNT writes 50 cases for each of that many commits.
history() {
	printf 'commit\tname\twall_s\n'
	seq "$1" | awk -v OFS='\t' '{ for (i = 0; i < 50; i++) print "old" $1, "case" i, 1 + rand() / 50 }'
}

# harness COUNT writes a finished job that printed that many benchmarks.
harness() {
	seq "$1" | awk '{ print "BenchmarkCase" $1, 1000, 100, "ns/op" } END { print "PASS" }' >"lines-$1"
	launch-with-timeout --quiet --dir logs 1m cat "lines-$1"
}

# finished COUNT writes that many finished jobs, which printed one benchmark each.
finished() {
	job-matrix --iterations "$1" --variant 'go=echo BenchmarkParse 1000 52 ns/op' | launch-with-timeout --quiet 1m
}

# requests COUNT writes a service's events with that many requests, 50 of them open at any time.
requests() {
	zstd -dc "$ROOT/tests/data/samples/waits.tsv.zst" | awk -F '\t' -v OFS='\t' -v count="$1" '
		function event(provider, name, id, payload, stack, n) {
			print i / 5, 1, 1, "", provider, name, id, 0, payload, stack, "r" n, ""
		}
		NR <= 2 || $5 ~ /Rundown/ { print }
		$6 == "TaskWaitBegin" { tasks = $5; stack = $10 }
		$6 == "RequestStart" && $5 ~ /Hosting/ { host = $5; path = $9 }
		END {
			for (i = 0; i < count + 50; i++) {
				if (i < count) event(host, "RequestStart", 3, path, "", i)
				if (i < count) event(tasks, "TaskWaitBegin", 10, "{\"TaskID\":" i + 1 ",\"Behavior\":2}", stack, i)
				if (i >= 50) event(tasks, "TaskWaitEnd", 11, "{\"TaskID\":" i - 49 "}", "", i - 50)
				if (i >= 50) event(host, "RequestStop", 4, "{}", "", i - 50)
			}
			print
		}'
}

export -f comparison causes commits history harness finished requests

# grows WORK COUNT COMMAND runs it with a tenth of COUNT in place of each %, and then with COUNT.
grows() {
	RUNS=1 scaling "${1//%/$2}" "${3//%/$(($2 / 10))}" "${3//%/$2}"
}

for each in comparison:100000 causes:100000 commits:100000 history:2000 harness:100000 finished:500 requests:200000; do
	for count in $((${each#*:} / 10)) "${each#*:}"; do
		input "${each%:*}-$count" "${each%:*} $count"
	done
done
for count in 500 5000; do
	repository $count 0 1 && stored $count-0-1
	repository 2 $((count * 10)) 1
	repository 2 0 $((count / 25))
	repository 2 0 $((count / 50))
done

cold='rm -rf "$XDG_CACHE_HOME" && cd' first='$(git rev-list --max-parents=0 HEAD)'
as_stored='git branch -f perf-data stored' empty='git update-ref -d refs/heads/perf-data'

grows 'job-checkout, % files' 50000 "$cold 2-%-1 && job-matrix perfpipe.yaml | job-checkout -q cand=."
grows 'perfpipe compare, % benchmarks' 200 'cd 2-0-% && perfpipe compare HEAD~1 --no-explain --no-fail'
grows 'perfpipe track, % benchmarks' 100 "cd 2-0-% && $empty && perfpipe track"
grows 'compare and job-bisect, % commits' 5000 \
	"$cold %-0-1 && perfpipe compare $first --bisect --no-explain --no-fail | grep since"
grows 'perfpipe track, after % commits' 5000 "cd %-0-1 && $as_stored && perfpipe track --no-fail"
grows 'tsv-store read, % commits' 5000 "cd %-0-1 && $as_stored && tsv-store read"
grows 'tsv-store import, % commits' 2000 "cd 2-0-20 && $empty && tsv-store import ../history-%"
grows 'tsv-store add, % rows' 100000 "cd 2-0-20 && $empty && tsv-store add --base HEAD~1 ../comparison-%"
for emitter in summary-emit markdown-emit html-emit; do
	grows "$emitter, % rows with causes" 100000 "$emitter --no-fail --causes causes-% --commits commits-% comparison-%"
done
grows 'job-figures, % benchmarks of one job' 100000 'job-figures harness-%'
grows 'job-figures, % jobs' 500 'job-figures finished-%'
grows 'span-explain, % requests' 200000 'span-explain requests-%'
grows 'perfpipe diagnose, % requests' 200000 'perfpipe diagnose --no-fail --out diagnosis requests-%'
