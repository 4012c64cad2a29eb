# git bisect over 30 commits with one step of +15%, by the recipe in perfpipe-gating(7). About 2 minutes.
# shellcheck source=tests/gate/tries.bash
source "$ROOT/tests/gate/tries.bash"
# shellcheck source=tests/cookbook.bash
source "$ROOT/tests/cookbook.bash"

# make_history KIND STEP
make_history() {
	local commit
	git init --quiet .
	git config user.name bench
	git config user.email bench@example.invalid
	for commit in {0..30}; do
		printf '#!/bin/sh\nprintf "#!/bin/sh\\nexec %s %s %s\\n" >app && chmod +x app\n' \
			"$work" "$1" $((commit < $2 ? 100 : 115)) >build.sh
		chmod +x build.sh
		git add build.sh
		git commit --quiet --allow-empty --message "$commit"
	done
	git tag v1.0 HEAD~30
}

build_work
work=$PWD/work
recipe 'FIND THE COMMIT' >slower.sh
start_tries
for try in $(seq "${TRIES:-10}"); do
	step=$((try * 11 % 30 + 1)) outcome='another commit, or none'
	rm -rf history good
	mkdir history
	(cd history && make_history "$(kind_for "$try")" $step)
	started=$EPOCHREALTIME
	if (cd history && sh -c "$(recipe 'FIND THE COMMIT' 2)") >bisect.log 2>&1 &&
		[[ $(git -C history log -1 --format=%s bisect/bad) == "$step" ]]; then
		outcome='the right commit'
	fi
	note_try 'bisect' "$outcome" '' "$started"
done
report_tries
