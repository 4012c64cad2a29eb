# recipe HEADING [N] prints the Nth code block, by default the first, under a heading of a section-7 page.
recipe() {
	awk -v heading="$1" -v wanted="${2:-1}" '
		/^```/ { inside = !inside; count += inside && found; next }
		!inside && /^#/ { found = substr($0, index($0, " ") + 1) == heading }
		inside && found && count == wanted' "$ROOT"/man/*.7.md
}
