#include "cmd/job-gate/ledger.h"

struct ledger ledger_start(const struct plan *plan, struct contest contest,
			   const char *samples_path)
{
	return (struct ledger){
		.plan = plan,
		.contest = contest,
		.samples = samples_open(samples_path, &plan->header, plan->labels),
		.standings = allocate(plan->groups.len, sizeof(struct standing)),
	};
}

static size_t job_count(const struct ledger *ledger, size_t group)
{
	return ledger->plan->groups.at[group].jobs.len;
}

static void add_subject(struct ledger *ledger, size_t group, const struct view *labels)
{
	size_t count = ledger->labels.width, jobs = job_count(ledger, group);
	struct subject subject = {
		.labels = allocate(count, sizeof *subject.labels),
		.label_count = count,
		.seats = allocate(jobs, sizeof *subject.seats),
		.duel = ledger->contest.duels.len,
	};

	for (size_t i = 0; i < count; i++)
		subject.labels[i] = arena_copy(&ledger->arena, labels ? labels[i] : VIEW(""));
	for (size_t place = 0; place < jobs; place++) {
		turn_clear(&subject.seats[place].turn, &ledger->contest);
		if (place > 0)
			contest_add_duel(&ledger->contest);
	}
	ARRAY_PUSH(ledger->standings[group].subjects, ledger->subjects.len);
	ARRAY_PUSH(ledger->subjects, subject);
}

/* Empty labels add nothing to the key, as a round may lack their columns. */
struct subject *ledger_subject(struct ledger *ledger, size_t group, const struct view *labels)
{
	struct buf key = { 0 };

	buf_add(&key, KEY_OF(group));
	for (size_t i = 0; labels && i < ledger->labels.width; i++) {
		size_t head[2] = { i, labels[i].len };

		if (labels[i].len > 0)
			buf_add(&key, KEY_OF(head));
		buf_add(&key, labels[i]);
	}

	size_t number = intern_add(&ledger->subject_keys, buf_view(&key));

	buf_free(&key);
	if (number == ledger->subjects.len)
		add_subject(ledger, group, labels);
	return &ledger->subjects.at[number];
}

void ledger_play(struct ledger *ledger, size_t group, uint64_t round, bool is_warmup)
{
	struct standing *standing = &ledger->standings[group];
	struct contest *contest = &ledger->contest;

	for (size_t i = 0; i < standing->subjects.len; i++) {
		struct subject *subject = &ledger->subjects.at[standing->subjects.at[i]];
		struct turn *base = &subject->seats[0].turn;

		for (size_t place = 1; place < job_count(ledger, group); place++) {
			struct turn *cand = &subject->seats[place].turn;

			if (!is_warmup || MAX(base->status, cand->status) != STATUS_PASS)
				duel_play(contest, &contest->duels.at[subject->duel + place - 1],
					  round, base, cand);
		}
		for (size_t place = 0; place < job_count(ledger, group); place++) {
			standing->has_failed |= status_is_bad(subject->seats[place].turn.status);
			turn_clear(&subject->seats[place].turn, contest);
		}
	}
}

bool ledger_is_open(const struct ledger *ledger, size_t group)
{
	const struct standing *standing = &ledger->standings[group];
	const struct contest *contest = &ledger->contest;
	bool is_open = standing->subjects.len == 0;

	for (size_t i = 0; i < standing->subjects.len; i++) {
		size_t first = ledger->subjects.at[standing->subjects.at[i]].duel;

		for (size_t duel = first; duel < first + job_count(ledger, group) - 1; duel++)
			is_open = is_open || duel_is_open(contest, &contest->duels.at[duel]);
	}
	return is_open && !standing->has_failed;
}

/* A row is named by its job's keys, SCRIPT's further labels and the variant. */
static void write_subject(const struct ledger *ledger, size_t group, const struct subject *subject,
			  const column_list *keys, struct comparison_writer *writer,
			  const char *stop)
{
	const struct plan *plan = ledger->plan;
	struct view *cells = allocate(keys->len, sizeof *cells);
	struct buf key = { 0 };

	for (size_t place = 1; place < job_count(ledger, group); place++) {
		const struct job *job = &plan->jobs.at[plan->groups.at[group].jobs.at[place]];

		for (size_t i = 0; i < plan->keys.len; i++)
			cells[i] = job->cells[plan->keys.at[i]];
		for (size_t i = 0; i < subject->label_count; i++)
			cells[plan->keys.len + i] = subject->labels[i];
		cells[keys->len - 1] = job->cells[plan->variant];
		key.len = 0;
		key_add(&key, cells, keys);
		duel_write(&ledger->contest, &ledger->contest.duels.at[subject->duel + place - 1],
			   writer, (struct row_name){ .key = buf_view(&key), .count = keys->len },
			   stop);
	}
	buf_free(&key);
	free(cells);
}

void ledger_write(struct ledger *ledger, const struct metric_options *options,
		  struct failing failing, struct tally *tally, const char *stop)
{
	const struct plan *plan = ledger->plan;
	struct header header = { 0 };
	column_list keys = { 0 };

	for (size_t i = 0; i < plan->keys.len; i++)
		ARRAY_PUSH(keys, header_add(&header, header_name(&plan->header, plan->keys.at[i])));
	for (size_t i = 0; i < ledger->labels.width; i++)
		ARRAY_PUSH(keys, header_add(&header, header_name(&ledger->labels, i)));
	ARRAY_PUSH(keys, header_add(&header, header_name(&plan->header, plan->variant)));

	struct comparison_writer writer =
		comparison_start(&header, &keys, CONTEST_COLUMNS, failing, tally);

	if (ledger->contest.trials > 0)
		comparison_check_higher(&writer, options, &ledger->samples.names);
	else
		tally->comparisons = false; /* so that rows that only skip are no pass */
	for (size_t group = 0; group < plan->groups.len; group++) {
		const struct standing *standing = &ledger->standings[group];

		if (standing->subjects.len == 0)
			ledger_subject(ledger, group, NULL);
		for (size_t i = 0; i < standing->subjects.len; i++)
			write_subject(ledger, group, &ledger->subjects.at[standing->subjects.at[i]],
				      &keys, &writer,
				      standing->has_failed ? "another run of the case went wrong"
							   : stop);
	}
}
