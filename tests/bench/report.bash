# The emitters have no packaged peer, so this shows only how they scale.

stacks() {
	echo "awk 'BEGIN { for (i = 0; i < $1; i++) {
		for (n = i + 1; n > 0; n = int(n / 3)) printf \"Shop.Orders.Step%d;\", n % 3
		print \"leaf\", i % 9 + 1 } }'"
}

gcs() {
	echo "awk 'BEGIN { print \"gc\tgen\tstart_ms\tpause_ms\theap_before_bytes\theap_after_bytes\"
		for (i = 1; i <= $1; i++) printf \"%d\t%d\t%d\t%.3f\t%d\t%d\n\", i, i % 3, i, i % 97 / 9, i * 9, i }'"
}

input few.folded "$(stacks 100000)"
input many.folded "$(stacks 1000000)"
input few.tsv "$(gcs 60000)"
input many.tsv "$(gcs 600000)"

scaling 'flame-emit, 1 M distinct stacks' 'flame-emit few.folded' 'flame-emit many.folded'
scaling 'html-emit, 600,000 GCs' 'html-emit few.tsv' 'html-emit many.tsv'
