/* Other profilers' files and names, as stack-diff reads them, through to whose code they are. */
#include "cmd/stack-diff/blame.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/profile_input.h"

void fuzz_one(struct input *in)
{
	struct profile profile = { 0 };
	struct profile_options options = COMPARABLE_PROFILES;

	if (view_starts_with(input_peek(in, 3), "FLR")) /* which would start a JVM */
		return;
	options.style.comparable = options.keep_origins = true;
	profile_read_input(&profile, in, &options);

	struct owners owners = owners_start((struct cli_words){ 0 }, NULL);

	blame_users_code(&profile, &owners);
	owners_free(&owners);
}
