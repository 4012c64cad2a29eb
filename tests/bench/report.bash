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

export -f stacks gcs

input few.folded 'stacks 100000'
input many.folded 'stacks 1000000'
input few.tsv 'gcs 60000'
input many.tsv 'gcs 600000'

scaling 'flame-emit, 1 M distinct stacks' 'flame-emit few.folded' 'flame-emit many.folded'
scaling 'html-emit, 600,000 GCs' 'html-emit few.tsv' 'html-emit many.tsv'
