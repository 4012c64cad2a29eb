# The time from two commits to the guilty one: +15% in one of 48 commits, at about 0.1 s a run.
# The peer is git bisect run around hyperfine, which calls a commit bad if its mean is 7% above the
# good end's. Each try starts without a build. TRIES=5 take about six minutes.
# shellcheck source=tests/gate/tries.bash
source "$ROOT/tests/gate/tries.bash"

export XDG_CACHE_HOME=$PWD/cache
cat >slower.sh <<'END'
cc -O2 -g -falign-loops=64 words.c -o words || exit 125
hyperfine --shell none --style none --runs 15 --export-json ../times.json ../good ./words 2>/dev/null
jq -e '.results[1].mean < 1.07 * .results[0].mean' ../times.json >/dev/null
END

start_tries
for try in $(seq "${TRIES:-5}"); do
	rm -rf words cache
	"$ROOT/tests/gate/make-repository" words 48 $((try * 11 % 48 + 1)) 44

	started=$EPOCHREALTIME outcome='no commit'
	(cd words && perfpipe compare --bisect --no-fail) >summary.txt 2>compare.log
	! grep -q 'since.*Add note' summary.txt || outcome='a wrong commit'
	! grep -q 'since.*Check more' summary.txt || outcome='the right commit'
	! grep -q 'why  *checksum' summary.txt || outcome+=', the right function'
	note_try 'perfpipe compare' "$outcome" '' "$started"

	started=$EPOCHREALTIME outcome='a wrong commit'
	(cd words && git show main:words.c | cc -O2 -g -falign-loops=64 -x c - -o ../good &&
		git bisect start topic main && git bisect run sh ../slower.sh) >bisect.log 2>&1
	[[ $(git -C words log -1 --format=%s bisect/bad) != Check* ]] || outcome='the right commit'
	note_try 'git bisect run, hyperfine' "$outcome" '' "$started"
done
report_tries
