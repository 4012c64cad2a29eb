# shellcheck disable=SC2154  # bats sets $stderr
load ../helpers
load ../repository

setup() {
	enter_new_repository
	git checkout -q main
	add_origin
}

# add VALUE [OPTION...]
add() {
	table 'name|iteration|status|message|n|stdout' "a|1|pass||$1|secret" | tsv-store add "${@:2}"
}

stored() {
	run --separate-stderr tsv-store read
	assert_success
	assert_equal "$(cells n | xargs)" "$1"
}

@test "tsv-store adds a run without an identity, and leaves the tree and the remote alone" {
	echo staged >file && git add file && echo changed >file
	before=$(git status --porcelain --branch && git ls-files --stage)
	add 5 --machine big
	add 6 --machine big
	run tsv-store read
	assert_table 'commit|name|iteration|status|message|n|machine' \
		"$(git rev-parse HEAD)|a|"{'1|pass||5','1+1|pass||6'}'|big'
	assert_equal "$(git status --porcelain --branch && git ls-files --stage)" "$before"
	assert_equal "$(git ls-remote origin perf-data)" ''
	git fsck --strict
}

@test "tsv-store reads in git's order, and names what a rebase has left behind" {
	export GIT_COMMITTER_DATE='1700000000 +0000'
	for n in 2 3 4 5; do commit "c$n"; done
	for n in 4 2 5 1 3; do add $n --commit "$(hash_of "c$n")"; done
	stored '1 2 3 4 5'
	old=$(git rev-parse --short=12 HEAD)
	git_as_user commit -q --amend --allow-empty -m again
	add 6
	stored '1 2 3 4 6'
	assert_stderr_has "left out the results of 1 commit not in the history"
	assert_stderr_has "$old"
}

@test "tsv-store follows the first parent of a merge, unless only the other has results" {
	add 1
	git checkout -q topic && commit t1 && add 7 && commit t2 && add 8
	git checkout -q main && commit c2
	git_as_user merge -q --no-edit topic && add 3
	stored '1 7 8 3'
	add 2 --commit "$(hash_of c2)"
	stored '1 2 3'
}

@test "tsv-store keeps the rows of 8 jobs that push at once, from shallow clones" {
	for n in {1..8}; do
		commit "n$n" && git push -q origin main
		(shallow_clone "job$n" && add "$n")
	done
	for n in {1..8}; do
		(cd "../job$n" && tsv-store push) &
		jobs+=($!)
	done
	for job in "${jobs[@]}"; do wait "$job"; done
	shallow_clone reader
	tsv-store pull
	stored '1 2 3 4 5 6 7 8'
}

@test "tsv-store keeps the rows of a refused push, or for a remote that is not there" {
	printf '#!/bin/sh\necho read only >&2; exit 1\n' >"$ORIGIN/hooks/pre-receive"
	chmod +x "$ORIGIN/hooks/pre-receive"
	add 1
	run --separate-stderr tsv-store push
	assert_trouble 'the push was refused, and the rows stay on the local branch perf-data'
	assert_stderr_has 'read only'
	run --separate-stderr tsv-store pull --remote ../nowhere
	assert_trouble 'cannot fetch perf-data from the remote'
	rm "$ORIGIN/hooks/pre-receive"
	tsv-store push
	assert_equal "$(git -C "$ORIGIN" ls-tree perf-data | wc -l)" 1
}

@test "tsv-store goes on after a git that was killed with its lock" {
	add 1
	touch -d '1 minute ago' .git/refs/heads/perf-data.lock
	add 2
	stored '1 2'
}

@test "tsv-store refuses a branch of the code, and one that is checked out" {
	git branch release
	run --separate-stderr add 1 --branch release
	assert_trouble 'release is a branch of the code'
	run --separate-stderr tsv-store push --branch release
	assert_trouble 'release is a branch of the code'
	add 1
	git worktree add -q ../data perf-data
	run --separate-stderr add 2
	assert_trouble 'perf-data is checked out'
}

@test "tsv-store opens files that were kept by hand, and names each damaged one" {
	for n in 2 3 4; do commit "c$n"; done
	git init -q -b perf-data ../data
	keep() { cat >"../data/$(git log -1 --format=%ct-%H "$(hash_of "$1")")-x1y2z3.tsv$2"; }
	table 'commit|name|status|message|n' "$(hash_of c1 | head -c 12)|a|pass||1" | zstd | keep c1 .zst
	table 'commit|name|status|message|n' 'c2|a|pass||2' 'c2|a' | keep c2
	table 'commit|name|status|message|wall_s' 'c3|a|pass||lost' | keep c3
	echo notes >../data/README
	(cd ../data && commit kept && git push -q "$ORIGIN" perf-data)
	add 4
	tsv-store pull
	stored '1 4'
	assert_cells status pass error error pass
	assert_stderr_has '-x1y2z3.tsv:3: the row has 2 cells'
	assert_stderr_has '-x1y2z3.tsv:2: wall_s: "lost" is not a number'
	run -1 tsv-changes --along commit <<<"$output"
}

@test "tsv-store does not bring back a file that was removed from the remote" {
	add 1 && tsv-store push && add 2
	git clone -q -b perf-data "$ORIGIN" ../data
	(cd ../data && rm ./*.tsv && commit removed && git push -q origin perf-data)
	tsv-store push
	stored 2
}

@test "tsv-store imports a table once, with the commits that git does not know first" {
	commit c2
	table 'commit|name|unit|n' "v"{9,10}"|a|ops/s|"1 "$(hash_of c1 | head -c 12)|a|ops/s|2" >old.tsv
	add 3
	tsv-store import old.tsv
	run --separate-stderr tsv-store import old.tsv
	assert_stderr_has 'imported 0 of 3 commits'
	stored '1 1 2 3'
	assert_cells 'commit name' v9'|a' v10'|a' "$(hash_of c1)|a" "$(hash_of c2)|a"
}

@test "tsv-store imports github-action-benchmark's data.js" {
	tsv-store import "$DATA/history/data.js"
	run tsv-store read
	assert_cells 'benchmark name time_ns value unit traits' \
		'Parser|small|900000|||' 'Parser|rate||250|ops/sec|' 'Sizes|score||7|points|value=higher' \
		'Parser|small|1200000|||' 'Parser|rate||125|ops/sec|'
	head -c -20 "$DATA/history/data.js" >cut.js
	run --separate-stderr tsv-store import cut.js
	assert_trouble 'cut.js:'
}

@test "tsv-store takes a git that was killed for trouble, not for an empty store" {
	add 5
	mkdir ../bin
	printf '#!/bin/sh\ncase $* in *show-ref*) kill -KILL $$;; esac\nexec %s "$@"\n' "$(command -v git)" >../bin/git
	chmod +x ../bin/git
	PATH=$BATS_TEST_TMPDIR/bin:$PATH run -2 --separate-stderr tsv-store list
	assert_stderr_has 'git show-ref died of SIGKILL'
}

@test "a script without a terminal gets no hangup while one of its processes is stopped" {
	run -0 setsid --wait sh -c 'sleep 600 & kill -STOP $!
		until grep -q stopped /proc/$!/status; do sleep 0.01; done
		tsv-store list; echo "status $?"; kill -KILL $!'
	assert_line 'status 0'
}
