# The GitHub actions and the GitLab template, against a local remote and a mock of the comment API.
# shellcheck disable=SC2016  # names from a pull request must stay as they are
load ../helpers
load ../repository

STEPS=(/usr/bin/python3 "$ROOT/tests/ci/run-steps.py")

# Leaves us in a shallow clone of the merge of a slower branch, as both services make it.
setup() {
	need curl jq zstd /usr/bin/python3
	enter_new_repository
	commit c2 && commit 'Slow $(touch ran) `touch ran`' 130
	git checkout -q main && commit m2 && git checkout -qb merge && git_as_user merge -q --no-edit topic
	git branch 'to/$(touch${IFS}ran)' main
	cd .. || return
	mkdir -p release/share/perfpipe runner
	ln -s "$BUILD/bin" release/bin && cp "$ROOT/.ci/post-comment" release/share/perfpipe
	tar -caf release.tar.zst release
	archive=file://$PWD/release.tar.zst sha256=$(sha256sum <release.tar.zst | cut -c 1-64)
	/usr/bin/python3 "$ROOT/tests/ci/comment-api.py" >port 2>api.log 3>&- &
	api=$!
	await test -s port
	echo '{"pull_request": {"number": 7}}' >event.json
	git clone -q --depth 1 -b merge "file://$PWD/repo" clone && cd clone || return
}

teardown() {
	[[ -z ${api:-} ]] || kill "$api"
}

# github STATUS TOKEN ACTION INPUT=VALUE...
github() {
	run "-$1" env PATH=/usr/bin:/bin no_proxy='*' TOKEN="$2" RUNNER_TEMP="$BATS_TEST_TMPDIR/runner" \
		GITHUB_API_URL="http://127.0.0.1:$(<../port)" GITHUB_EVENT_PATH=../event.json GITHUB_REPOSITORY=owner/project \
		GITHUB_BASE_REF='to/$(touch${IFS}ran)' GITHUB_REF=refs/pull/7/merge GITHUB_SHA="$(git rev-parse HEAD)" \
		"${STEPS[@]}" "$ROOT/.github/actions/$3/action.yml" "archive=$archive" "sha256=$sha256" "${@:4}"
}

# gitlab STATUS TOKEN JOB ARGUMENTS
gitlab() {
	run "-$1" env PATH=/usr/bin:/bin no_proxy='*' GITLAB_CI=true PERFPIPE_TOKEN="$2" PERFPIPE_ARGUMENTS="$4" \
		PERFPIPE_ARCHIVE="$archive" PERFPIPE_SHA256="$sha256" CI_API_V4_URL="http://127.0.0.1:$(<../port)" \
		CI_MERGE_REQUEST_IID=7 CI_MERGE_REQUEST_PROJECT_ID=5 CI_JOB_NAME_SLUG=perfpipe TMPDIR="$BATS_TEST_TMPDIR" \
		CI_MERGE_REQUEST_TARGET_BRANCH_SHA="$(git -C ../repo rev-parse main)" \
		CI_MERGE_REQUEST_DIFF_BASE_SHA="$(git -C ../repo rev-parse main~)" \
		sh -c "$("${STEPS[@]}" "$ROOT/.gitlab/perfpipe.yml" ".perfpipe-$3")"
}

assert_one_comment_has() {
	assert_equal "$(jq length ../comments.json)" 1
	run jq -r '.[0].body' ../comments.json
	assert_output --partial "$1"
}

@test "the workflows and the actions pass actionlint, and the GitLab scripts shellcheck" {
	need actionlint shellcheck
	cp -R "$ROOT/.github" . && mkdir .github/workflows
	for file in .github/examples/*; do
		sed 's|OWNER/perfpipe\(.*\)@VERSION|.\1|' "$file" >".github/workflows/${file##*/}"
	done
	run -0 actionlint
	for job in compare track pages; do
		run -0 shellcheck --shell sh - < <("${STEPS[@]}" "$ROOT/.gitlab/perfpipe.yml" ".perfpipe-$job")
	done
}

@test "the action names the commit in one comment, keeps it up to date, and runs no name" {
	github 1 writer compare arguments=$'--bisect\n--no-explain\n'
	assert grep -q "against $(git -C ../repo rev-parse --short=7 main)" ../runner/step_summary
	assert grep -q '<failure' ../runner/perfpipe-report/junit.xml
	assert_one_comment_has 'Slow $(touch ran)'
	github 0 writer compare arguments=$'--threshold\n80%'
	assert_one_comment_has Passed
	github 1 writer compare arguments=nowhere
	assert_one_comment_has 'judged nothing'
	assert_equal "$(find .. -name ran)" ''
}

@test "a fork, which may not comment, gets its verdict all the same" {
	github 0 reader compare arguments=$'--threshold\n80%'
	assert_output --partial 'no comment could be written'
	assert grep -q Passed ../runner/step_summary
	gitlab 1 '' compare --no-explain
	assert [ ! -e ../comments.json ]
}

@test "a share is green and silent, and the job that joins has the verdict" {
	github 0 writer compare shard=1/1 arguments=--no-explain
	assert [ ! -e ../comments.json ]
	mv ../runner/perfpipe-report share-1
	github 1 writer compare arguments=$'--join\nshare-1'
	assert_one_comment_has Failed
}

@test "an archive that does not match its checksum is not run" {
	sha256=$(sha256sum </dev/null | cut -c 1-64)
	github 1 writer compare
	assert [ ! -e ../runner/perfpipe/bin ]
	gitlab 1 writer compare ''
	assert [ ! -e perfpipe-report ]
}

@test "the GitLab job compares with the target branch, and keeps one comment" {
	gitlab 1 writer compare $'--bisect\n--no-explain'
	assert_one_comment_has "against $(git -C ../repo rev-parse --short=7 main)"
	assert grep -q '<failure' perfpipe-report/junit.xml
	gitlab 0 writer compare $'--threshold\n80%'
	assert_one_comment_has Passed
}

@test "the scheduled jobs push their rows, and leave a page to publish" {
	github 0 writer track
	assert [ -s ../runner/perfpipe-report/report.html ]
	first=$(git -C ../repo rev-parse --verify perf-data)
	gitlab 0 '' track ''
	run -0 git -C ../repo merge-base --is-ancestor "$first" perf-data~
	gitlab 0 '' pages ''
	assert [ -s public/index.html ]
}
