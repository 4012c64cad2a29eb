#include "cmd/perfpipe-compare/shards.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/base/intern.h"
#include "common/base/number.h"
#include "common/io/folder.h"
#include "common/proc/pipeline.h"

int mark_shard(const char *out, const char *shard, const char *sides)
{
	struct pipeline pipeline = { .to = text_printf("%s/" SHARD_FILE, out) };

	STAGE(&pipeline, "printf", "%s %s\\n", shard, sides);
	return pipeline_run(&pipeline);
}

void require_every_shard(struct cli_words folders)
{
	struct intern shares = { 0 }, comparisons = { 0 };
	uint64_t count = 0;

	for (size_t i = 0; i < folders.len; i++) {
		struct view mark = view_of(file_read(text_printf("%s/" SHARD_FILE, folders.at[i]))),
			    share;

		view_split(&mark, '/', &share);
		if (intern_add(&comparisons, mark) > 0 && mark.len > 0)
			die("%s is a share of another comparison than %s", folders.at[i],
			    folders.at[0]);
		if (!parse_uint(view_word(&mark), &count))
			die("%s holds no finished share", folders.at[i]);
		if (intern_add(&shares, share) != i)
			die("%s holds share %.*s once more", folders.at[i], VIEW_ARGS(share));
	}
	if (folders.len == 0)
		cli_usage_error("--join needs the folders of the shares");
	if (folders.len != count)
		die("only %zu of the %" PRIu64 " shares are given", folders.len, count);
}

int join_file(const char *out, struct cli_words folders, const char *name)
{
	struct pipeline pipeline = { .to = text_printf("%s/%s", out, name) };
	bool is_there = false;

	STAGE(&pipeline, "tsv-cat", "--");
	for (size_t i = 0; i < folders.len; i++) {
		const char *path = text_printf("%s/%s", folders.at[i], name);

		if (strcmp(name, "comparison.tsv") == 0 || access(path, F_OK) == 0) {
			ARGUMENTS(&pipeline, path);
			is_there = true;
		}
	}
	return is_there ? pipeline_run(&pipeline) : -1;
}
