/* The two commits to compare. */
#pragma once

/* Full hashes. Under --dry-run the working tree stays WORKING_TREE. */
struct sides {
	const char *base, *cand;
};

/* `operand` is BASE, BASE..CAND or BASE...CAND, any part of which may be empty. Dies if they are
 * equal. */
struct sides choose_sides(const char *operand);
