# perf's text to stacks, beside mawk merely splitting the same text into fields.
# shellcheck shell=bash disable=SC2016  # the scripts in quotes are awk's

generate="mawk -f '$ROOT/tests/bench/perf-text.awk'"
input stacks.txt "$generate -v megabytes=200"
input tenth.txt "$generate -v megabytes=20"
input flat.txt "$generate -v megabytes=200 -v flat=1"

# The weight of each innermost function.
leaves='/ cycles: $/ { period = $(NF - 1); getline; sub(/^\t *[0-9a-f]+ /, ""); sub(/\+0x.*/, "")
	self[$0] += period }
	END { for (name in self) printf "%s\t%.0f\n", name, self[name] }'
same_answer 'perf text' \
	"stack-fold --by function stacks.txt |
		tsv-where 'self>0' --columns function,self | tail -n +2 | sort" \
	"mawk '$leaves' stacks.txt | sort"

split="mawk '{ n += NF } END { print n }'"
limit 'reading 200 MB of perf text' 'cat stacks.txt >/dev/null'
race 'perf text to stacks, 200 MB' mawk 2.5 'stack-fold stacks.txt' "$split stacks.txt"
race 'perf text to --folded, 200 MB' mawk 2.5 'stack-fold --folded stacks.txt' "$split stacks.txt"
race 'perf text without stacks to functions, 200 MB' mawk 2.5 \
	'stack-fold --by function flat.txt' "$split flat.txt"
race 'perf text to stacks, samples through a pipe' mawk 1 \
	'perf-script-normalize stacks.txt | stack-fold' "$split stacks.txt"
scaling perf-script-normalize 'perf-script-normalize tenth.txt' 'perf-script-normalize stacks.txt'
memory perf-script-normalize 10 'perf-script-normalize stacks.txt'
