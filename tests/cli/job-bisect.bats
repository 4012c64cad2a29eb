# shellcheck disable=SC2016  # scripts are written for later
load ../helpers
load ../repository

setup() {
	enter_new_repository
}

# commits COST... adds c2, c3 and so on. The cost `x` does not build, and `-` keeps the last one.
commits() {
	local number=1 cost
	for cost; do
		rm -f broken
		[[ $cost != x ]] || touch broken
		commit "c$((++number))" "${cost//[x-]/}"
	done
}

# bisect STATUS [BASE [CAND]] judges the sides, and then bisects.
bisect() {
	job-matrix --iterations 1 perfpipe.yaml |
		job-checkout -q --build 'test ! -e broken; sh build.sh' "base=${2:-main}" "cand=${3:-.}" >../jobs.tsv
	job-gate --no-fail <../jobs.tsv >../comparison.tsv
	run "-$1" --separate-stderr job-bisect ../comparison.tsv <../jobs.tsv
}

@test "job-bisect names the commit, for only the benchmark that regressed" {
	commits - - - 130 - - - -
	before=$(state_of_user)
	bisect 0
	assert_cells 'name metric status commit subject last_before pct' \
		"BenchmarkLoad|time_ns|pass|$(hash_of c5)|c5|$(hash_of c4)|30"
	assert_equal "$(state_of_user)" "$before"
}

@test "job-bisect steps over commits that do not build or that crash" {
	commits - 130 crash x 130 - -
	bisect 0
	assert_cells subject c3
}

@test "a commit that does not build next to the step gives a range" {
	commits - x 130 -
	bisect 1
	assert_cells 'status commit last_before first_after' "fail||$(hash_of c2)|$(hash_of c4)"
	assert_output --partial 'those between do not build'
}

@test "several steps, small or large, give the whole range" {
	commits 103 106 109 112 115 118
	bisect 1
	assert_cells 'commit last_before first_after' "|$(hash_of c1)|$(hash_of c7)"
	assert_output --partial 'it came in several small steps'
	commit d1 120 && commit d2 && commit d3 150
	bisect 1 HEAD~9
	assert_output --partial "several steps, of which $(hash_of d3 | cut -c 1-7) is one (+25.0%)"
}

@test "steps of under a fifth of the change do not keep a large one from being named" {
	commits 108 170 184
	bisect 0
	assert_cells subject c3
}

@test "job-bisect looks into a merged branch, and past a merge of the base" {
	git checkout -qb side && commit s1 && commit s2 140 && commit s3
	git checkout -q main && commit m2
	git checkout -q topic && commit t1 && git_as_user merge -q --no-edit side && git_as_user merge -q --no-edit main
	bisect 0
	assert_cells subject s2
}

@test "a merge is named when it is slower than both of its parents" {
	git checkout -qb side && commit s1
	git checkout -q topic && commit t1 && git_as_user merge -q --no-commit side && commit merge 140 && commit t2
	bisect 0
	assert_cells subject merge
}

@test "uncommitted changes can be the cause, and a base that became faster is not the branch's fault" {
	commits - -
	echo 150 >cost
	bisect 0
	assert_cells 'message commit' 'the uncommitted changes|'
	git checkout -qf main && commit m2 50 && git checkout -q topic
	bisect 1
	assert_output --partial 'no slower than where it left the base'
}

@test "an undecided commit is never taken for good" {
	commits - 130 - -
	bisect 0
	# At c3 the cost is 100 and 130 by turns, which proves nothing in so few rounds.
	script='awk -F "\t" -v OFS="\t" -v c3='$(hash_of c3)' "NR == 1 { for (i = 1; i <= NF; i++) at[\$i] = i
		print \"benchmark\", \"config\", \"variant\", \"iteration\", \"name\", \"status\", \"message\", \"time_ns\"; next }
		{ getline cost <(\$at[\"cwd\"] \"/app\"); if (\$at[\"checkout.commit\"] == c3 && \$4 % 2) cost = 100
		print \$1, \$2, \$3, \$4, \"BenchmarkLoad\", \"pass\", \"\", cost }"'
	run -1 --separate-stderr job-bisect ../comparison.tsv -- --max-rounds 6 "$script" <../jobs.tsv
	assert_cells 'commit last_before first_after' "|$(hash_of c2)|$(hash_of c4)"
	assert_output --partial undecided
}

@test "job-bisect takes its range from the rows of tsv-changes" {
	commits - - 130 -
	table 'benchmark|config|name|metric|commit|status|message|verdict|pct|last_before|first_after' \
		"load||BenchmarkLoad|time_ns|$(hash_of c5)|fail||regression|30|$(hash_of c2)|$(hash_of c5)" \
		'load||BenchmarkLoad|time_ns|gone|fail||regression|30|gone|gone' >../changes.tsv
	run -1 --separate-stderr job-bisect ../changes.tsv < <(job-matrix perfpipe.yaml)
	assert_cells 'key_commit status subject' "$(hash_of c5)|pass|c4" 'gone|error|'
}

@test "without a regression there is only a header" {
	commits -
	bisect 0
	assert_equal "${#lines[@]}" 1
}
