#include "cmd/job-checkout/sides.h"

#include "cmd/job-checkout/cache.h"
#include "cmd/job-checkout/paths.h"
#include "cmd/job-checkout/tree.h"
#include "common/io/lines.h"
#include "common/pipe/tsv_writer.h"

struct sided_job {
	const struct view *cells; /* in the columns of `header`; its sides share them */
	const struct side *side;  /* or NULL */
	size_t checkout;
};

static void choose_columns(struct sided_jobs *all, const struct tsv_reader *in)
{
	static const enum job_column ours[] = { JOB_CWD, JOB_SKIP, JOB_BUILD, JOB_PIN, JOB_COMMIT };
	size_t labels = jobs_require(in);

	for (size_t column = 0; column < in->header.width; column++) {
		if (column == labels && all->sides.len > 0 && tsv_find(in, "variant") == NOT_FOUND)
			header_add(&all->header, VIEW("variant"));
		header_add(&all->header, header_name(&in->header, column));
	}
	for (size_t i = 0; i < LENGTH_OF(ours); i++)
		if (tsv_find(in, job_column_name(ours[i])) == NOT_FOUND)
			header_add(&all->header, view_of(job_column_name(ours[i])));
	for (enum job_column column = JOB_COMMAND; column < JOB_COLUMN_COUNT; column++)
		all->at[column] = header_find(&all->header, view_of(job_column_name(column)));
	all->variant = header_find(&all->header, VIEW("variant"));
}

static struct checkout checkout_of_side(const struct sided_jobs *all, const struct view *cells,
					const struct side *side)
{
	struct checkout checkout = { .commit = side->commit,
				     .script = view_dup(cells[all->at[JOB_BUILD]]) };

	checkout.title = is_snapshot(side->commit)
				 ? text_printf("%s (the working tree)", side->variant)
				 : text_printf("%s (%.7s)", side->variant, side->commit);
	checkout.tree = tree_with_pins(side->commit, cells[all->at[JOB_PIN]], all->pin_source);

	char *description = text_printf("%s:%s:%s %s", all->repository->common,
					all->repository->prefix, checkout.tree, checkout.script);

	checkout.entry = cache_entry(view_of(description));
	checkout.folder = text_printf("%s/tree", checkout.entry);
	return checkout;
}

/* Only its log is in the cache. */
static struct checkout checkout_in_place(const struct sided_jobs *all, const struct view *cells,
					 struct view key)
{
	struct view cwd = cells[all->at[JOB_CWD]];
	const char *folder = cwd.len > 0 ? view_dup(cwd) : ".";

	return (struct checkout){ .title = cwd.len > 0 ? folder : "the current folder",
				  .folder = folder,
				  .script = view_dup(cells[all->at[JOB_BUILD]]),
				  .entry = cache_entry(key) };
}

/* Commits with the same files get the same checkout. */
static size_t find_checkout(struct sided_jobs *all, const struct view *cells,
			    const struct side *side)
{
	struct buf key = { 0 };

	buf_add(&key, side ? view_of(side->commit) : cells[all->at[JOB_CWD]]);
	buf_printf(&key, "%c%.*s%c%.*s", 0, VIEW_ARGS(cells[all->at[JOB_PIN]]), 0,
		   VIEW_ARGS(cells[all->at[JOB_BUILD]]));

	size_t wanted = intern_add(&all->wanted, buf_view(&key));

	if (wanted == all->checkout_of.len) {
		struct checkout checkout = side ? checkout_of_side(all, cells, side)
						: checkout_in_place(all, cells, buf_view(&key));

		ARRAY_PUSH(all->checkout_of, intern_add(&all->entries, view_of(checkout.entry)));
		if (all->entries.count > all->checkouts.len)
			ARRAY_PUSH(all->checkouts, checkout);
	}
	buf_free(&key);
	return all->checkout_of.at[wanted];
}

static struct view *keep_row(struct sided_jobs *all, const struct tsv_reader *in)
{
	struct view *cells = arena_allocate(&all->arena, all->header.width * sizeof *cells);

	for (size_t column = 0; column < in->header.width; column++)
		cells[header_match(&all->header, &in->header, column)] =
			arena_copy(&all->arena, in->cells[column]);
	if (all->build)
		cells[all->at[JOB_BUILD]] = view_of(all->build);
	if (all->pins)
		cells[all->at[JOB_PIN]] = view_of(all->pins);
	return cells;
}

void sided_jobs_read(struct sided_jobs *all, struct tsv_reader *in)
{
	choose_columns(all, in);
	while (tsv_next(in)) {
		const struct view *cells = keep_row(all, in);

		if (all->sides.len == 0) {
			bool has_build = cells[all->at[JOB_BUILD]].len > 0;

			ARRAY_PUSH(all->jobs,
				   (struct sided_job){ cells, NULL,
						       has_build ? find_checkout(all, cells, NULL)
								 : NOT_FOUND });
			continue;
		}
		if (cells[all->variant].len > 0 && cells[all->at[JOB_COMMIT]].len == 0)
			die_at_line(in->input, "this job has a variant already; to run it at each "
					       "commit, make that a config");
		free(place_in_repository(all->repository, cells[all->at[JOB_CWD]]));
		for (const struct side *side = all->sides.at; side < ARRAY_END(all->sides); side++)
			ARRAY_PUSH(
				all->jobs,
				(struct sided_job){ cells, side, find_checkout(all, cells, side) });
	}
}

static void add_cell(struct buf *to, const struct sided_jobs *all, const struct sided_job *job,
		     size_t column)
{
	const struct checkout *checkout =
		job->checkout == NOT_FOUND ? NULL : &all->checkouts.at[job->checkout];
	struct view cell = job->cells[column];
	const size_t *at = all->at;

	if (checkout && checkout->failure && column == at[JOB_SKIP]) {
		buf_add_str(to, checkout->failure);
		return;
	}
	if (!checkout || !job->side) {
		buf_add(to, cell);
		return;
	}
	if (column == all->variant || column == at[JOB_COMMIT]) {
		buf_add_str(to, column == all->variant ? job->side->variant : job->side->commit);
	} else if (column == at[JOB_CWD]) {
		char *place = place_in_repository(all->repository, cell);

		buf_printf(to, "%s%s", checkout->folder, place);
		free(place);
	} else if (column == at[JOB_COMMAND] || column == at[JOB_SETUP] ||
		   column == at[JOB_SERVICE] || column == at[JOB_FIGURES] ||
		   job_env_name(header_name(&all->header, column)).len > 0) {
		add_turned_script(to, all->repository, cell, checkout->folder);
	} else {
		buf_add(to, cell);
	}
}

void sided_jobs_write(struct sided_jobs *all)
{
	struct tsv_writer out = tsv_stdout(&all->header);
	struct buf cell = { 0 };

	for (size_t i = 0; i < all->jobs.len; i++) {
		for (size_t column = 0; column < all->header.width; column++) {
			cell.len = 0;
			add_cell(&cell, all, &all->jobs.at[i], column);
			tsv_put(&out, buf_view(&cell));
		}
		tsv_end_row(&out);
	}
}
