# job-bisect on recorded noise, with +15% in one of 48 commits. It times nothing, so the machine need
# not be quiet. TRIES=100 take about four minutes.
# shellcheck source=tests/gate/tries.bash
source "$ROOT/tests/gate/tries.bash"

export XDG_CACHE_HOME=$PWD/cache
[[ -d words ]] || "$ROOT/tests/gate/make-repository" words 48 0 0
zstd -dc "$ROOT/tests/data/noise/alt.tsv.zst" >noise.tsv

# The gate's SCRIPT. Each gate reads on in the recording from a new place.
cat >round.awk <<'END'
BEGIN { FS = OFS = "\t"; getline place <"../place"; close("../place"); while ((getline commit <"../slow") > 0) is_slow[commit] }
FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
NR == FNR { time[$2, $3] = $at["wall_s"]; next }
FNR == 2 {
	if ($4 == 1) { srand(place); print (place = int(rand() * 1e9)) >"../place" }
	print "benchmark", "config", "variant", "iteration", "status", "message", "wall_s"
}
{
	print $1, $2, $3, $4, "pass", "", time[$3, (place + $4) % rounds + 1] * ($at["checkout.commit"] in is_slow ? 1.15 : 1)
	print >>"../runs"
}
END

cd words || exit
job-matrix --iterations 1 --set build= perfpipe.yaml | job-checkout base=main cand=topic >../jobs.tsv
mapfile -t commits < <(git rev-list --reverse main..topic)
start_tries
for try in $(seq "${TRIES:-100}"); do
	step=$((try * 11 % 48)) started=$EPOCHREALTIME
	printf '%s\n' "${commits[@]:step}" >../slow
	echo $((try + ${SEED:-0})) >../place
	tsv-where "benchmark=$(kind_for "$try")+0" ../noise.tsv >../recording.tsv
	round="awk -v rounds=$(tail -n 1 ../recording.tsv | cut -f 3) -f ../round.awk ../recording.tsv -"
	job-gate --no-fail --metrics wall_s "$round" <../jobs.tsv >../comparison.tsv
	: >../runs
	named=$(job-bisect --no-fail --quiet ../comparison.tsv -- "$round" <../jobs.tsv | tee -a ../commits.log | cell commit)
	case $named in
	"${commits[step]}") outcome='the right commit' ;;
	'') outcome='no commit' ;;
	*) outcome='a wrong commit' ;;
	esac
	note_try 'job-bisect' "$outcome" $(($(wc -l <../runs) / 2)) "$started" 2>/dev/null
done
report_tries
