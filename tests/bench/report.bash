# The emitters have no peer in this benchmark, which shows only how they scale.

# stacks COUNT writes that many distinct stacks, which branch three ways at each level.
stacks() {
	seq "$1" | awk '{
		for (n = $1; n > 0; n = int(n / 3))
			printf "Shop.Orders.Step%d;", n % 3
		print "leaf", $1 % 9 + 1
	}'
}

gcs() {
	printf 'gc\tgen\tstart_ms\tpause_ms\theap_before_bytes\theap_after_bytes\n'
	seq "$1" | awk -v OFS='\t' '{ print $1, $1 % 3, $1, $1 % 97 / 9, $1 * 9, $1 }'
}

# commits COUNT writes a history of 500 cases, with three samples a commit.
commits() {
	printf 'name\tcommit\twall_s\n'
	seq "$1" | awk -v OFS='\t' '{ for (i = 0; i < 1500; i++) print "case" i % 500, "c" $1, 1 + rand() / 9 }'
}

export -f stacks gcs commits

input few.folded 'stacks 100000'
input many.folded 'stacks 1000000'
input few.tsv 'gcs 60000'
input many.tsv 'gcs 600000'
input short.tsv 'commits 100'
input long.tsv 'commits 1000'

scaling 'flame-emit, 1 M distinct stacks' 'flame-emit few.folded' 'flame-emit many.folded'
scaling 'html-emit, 600,000 GCs' 'html-emit few.tsv' 'html-emit many.tsv'
scaling 'html-emit --along, 500 cases of 1,000 commits' \
	'html-emit --no-fail --along commit short.tsv' 'html-emit --no-fail --along commit long.tsv'
