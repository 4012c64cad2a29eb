# `perfpipe track --push` again and again for TRACK_SECONDS (60), in two clones of one remote. Most
# runs get a signal at a random moment; TRACK_SEED (1) chooses them. Nothing may be lost, or be left
# running. runs.tsv lists the runs, and each violation keeps its run's output.
# shellcheck shell=bash
# shellcheck disable=SC2016  # scripts are written for later
# shellcheck source=tests/repository.bash
source "$ROOT/tests/repository.bash"

duration=${TRACK_SECONDS:-60} pause=${TRACK_PAUSE:-4} RANDOM=${TRACK_SEED:-1}
signals=(INT TERM HUP KILL KILL STOP) targets=(command group descendant descendant)
grace=10 patience=180 runs=0 signalled=0 violations=0 cost=100 usual_ms=1000

rm -rf work && mkdir -p work/tmp && cd work || exit
work=$PWD
export XDG_CACHE_HOME=$work/cache TMPDIR=$work/tmp

# Runs a command in a session of its own, and prints its id and then its status. It adopts the
# command's orphans and ends with the last of them, so all that a run started stays below it.
cc -x c -o adopt - <<'END'
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int status;

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	pid_t command = fork();
	if (command == 0) {
		for (int number = 1; number < NSIG; number++)
			signal(number, SIG_DFL);
		setsid();
		dprintf(1, "%d\n", getpid());
		dup2(2, 1);
		execvp(argv[1], argv + 1);
		return 127;
	}
	for (pid_t ended; (ended = wait(&status)) > 0;)
		if (ended == command)
			dprintf(1, "%d\n", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}
END

make_repositories() {
	git init -q --bare -b main origin
	git init -q -b main author
	(
		cd author || exit
		echo 'sleep 0.02; cp cost app' >build.sh
		echo 'sleep 0.005; echo "BenchmarkLoad 100 $(cat app) ns/op"; echo PASS' >bench.sh
		printf '%s\n' 'build: sh build.sh' 'benchmarks:' '  load: sh bench.sh' >perfpipe.yaml
		commit first "$cost" && git push -q ../origin main
	)
	for clone in one two; do
		git clone -q origin $clone && git -C $clone branch mine
		echo staged >$clone/draft && git -C $clone add draft && echo unstaged >>$clone/draft
	done
	touch {one,two,origin}.files litter.seen
}

violation() {
	violations=$((violations + 1))
	cp "$work/output" "$work/output.$runs"
	echo "run $runs ($sent, status $status): $1" | tee -a "$work/violations"
}

# find_below ID adds its descendants to $below.
find_below() {
	local list id ids
	for list in /proc/"$1"/task/*/children; do
		ids=()
		{ read -ra ids <"$list"; } 2>/dev/null || true
		for id in "${ids[@]}"; do
			below+=("$id") && find_below "$id"
		done
	done
}

send_signal() {
	local id=$command name=
	if [[ $target == group ]]; then
		id=-$command
	elif [[ $target == descendant ]]; then
		below=() && find_below "$command"
		((${#below[@]} > 0)) || return 0
		id=${below[pick % ${#below[@]}]}
		{ read -r name <"/proc/$id/comm"; } 2>/dev/null || return 0
	fi
	kill "-$signal" -- "$id" 2>/dev/null || return 0
	sent="$signal to $target${name:+ $name}" signalled=$((signalled + 1))
	[[ $signal != STOP ]] || { sleep 0.5 && kill -CONT -- "$id" 2>/dev/null; } || true
}

end_the_rest() {
	below=() && find_below "$adopter"
	violation "$1: $(ps -o stat=,args= -p "${below[*]}" | cut -c 1-100 | paste -sd ';')"
	kill -KILL "${below[@]}" || true
}

# run_track DELAY_MS OPTION... sets $status and $sent.
run_track() {
	local delay news bin start=${EPOCHREALTIME/./}
	printf -v delay %d.%03d $(($1 / 1000)) $(($1 % 1000))
	bin=$(realpath "$BUILD/bin")
	exec {news}< <(PATH=$bin:$PATH exec "$work/adopt" perfpipe track --push "${@:2}" 2>"$work/output" </dev/null)
	adopter=$! sent=nothing status=
	read -ru "$news" command
	if ! read -rt "$delay" -u "$news" status; then
		send_signal
		read -rt $patience -u "$news" status || { end_the_rest hangs && read -ru "$news" status; }
	fi
	local ms=$(((${EPOCHREALTIME/./} - start) / 1000))
	[[ $sent != nothing ]] || usual_ms=$(((3 * usual_ms + ms) / 4))
	read -rt $grace -u "$news" || (($? == 1)) || end_the_rest 'left running'
	exec {news}<&-
	printf '%s\t' $runs "$(date +%T)" "$bin" "${*:2}" "$sent" $ms >>"$work/runs.tsv"
	echo "$status" >>"$work/runs.tsv"
}

state_of_clone() {
	cksum ./* .git/{index,HEAD,config}
	ls -A
	git for-each-ref | grep -v /perf-data$
}

# check_store NAME compares the files of that repository's results with those before the run.
check_store() {
	local files=$work/$1.files
	mv "$files" "$files.before"
	{ git -C "$work/$1" ls-tree perf-data 2>/dev/null || true; } | sort >"$files"
	[[ -z $(comm -23 "$files.before" "$files") ]] || violation "$1 has lost results"
	((status > 1)) || comm -13 "$files.before" "$files" | grep "$head" >/dev/null ||
		violation "$1 has no new results of the commit"
}

# Each stored figure is the cost of its commit, and a run that ended by itself judged them all.
check_history() {
	[[ -s $work/$clone.files ]] || return 0
	tsv-store read >"$work/history" 2>"$work/warnings" || echo "status $?" >>"$work/warnings"
	[[ ! -s $work/warnings ]] || violation "the history does not open whole: $(<"$work/warnings")"
	awk -F '\t' 'NR == FNR { cost[$1] = $2; next } FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		at["cand"] && $at["metric"] == "time_ns" && $at["cand"] != "" && $at["cand"] != cost[$at["commit"]] { exit 1 }
		' "$work/costs" "$work/history" || violation 'a stored figure is wrong'
	tsv-where --columns commit,base_commit,status,message "$work/history" >"$work/bases"
	(($(awk '$1 == $2 { print $1 }' "$work/bases" | sort -u | wc -l) == 1)) ||
		violation 'the base has moved to a new commit, which hides a change there'
	((status > 1)) || cmp -s "$work/history" .git/perfpipe/track/history.tsv ||
		violation 'the run judged less than is stored'
}

# What a KILL leaves behind must be gone after the next whole run.
check_litter() {
	local litter
	litter=$({
		find "$TMPDIR" -mindepth 1 -maxdepth 1
		find "$PWD/.git" -name '*.lock' -o -name '*.keep' -o -name 'fast_import_crash*'
	} | grep -vxFf "$work/litter.seen") || return 0
	echo "$litter" >>"$work/litter.seen"
	violation "left behind: $litter"
}

new_commit() {
	cd "$work/author" || exit
	((RANDOM % 20 > 0)) || cost=$((cost == 100 ? 130 : 100))
	commit "before run $runs" $cost && git push -q ../origin main
	head=$(git rev-parse HEAD)
	printf '%s\t%s\n' "$head" $cost >>"$work/costs"
}

one_run() {
	local options=() clone=one delay_ms=$((1 + usual_ms * (RANDOM % 1000) / 1000)) before
	signal=${signals[RANDOM % ${#signals[@]}]} target=${targets[RANDOM % ${#targets[@]}]} pick=$RANDOM
	((RANDOM % 3 > 0)) || clone=two
	((RANDOM % 3 > 0)) || options=(--bisect --budget 20s)
	((RANDOM % 5 > 0 && runs > 1)) || delay_ms=$((patience * 1000)) signal=KILL target=group
	((RANDOM % 4 == 0 && runs > 1)) || new_commit
	cd "$work/$clone" && git pull -q --ff-only origin main
	before=$(state_of_clone)
	run_track $delay_ms "${options[@]}"
	[[ $(state_of_clone) == "$before" ]] || violation "the user's files, index or branches have changed"
	check_store $clone
	check_store origin
	check_history
	if [[ $sent == nothing || $sent == STOP* ]]; then
		((status <= 1)) || violation 'trouble without a cause'
		check_litter
	fi
}

make_repositories
printf '%s\t%s\n' "$(git -C author rev-parse HEAD)" $cost >costs
printf 'run\ttime\tprograms\toptions\tsent\twall_ms\tstatus\n' >runs.tsv
for ((end = SECONDS + duration; SECONDS < end; )); do
	runs=$((runs + 1))
	one_run
	sleep "$pause"
done
for repository in one two origin; do
	git -C "$work/$repository" fsck --no-dangling --no-progress || violation "$repository is damaged"
done
printf '%-46s %d runs, %d signalled, %d violations\n' "track under signals for $duration s" $runs $signalled $violations
((violations == 0))
