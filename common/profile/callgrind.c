/* The format of callgrind and cachegrind, as "Callgrind Format Specification" in Valgrind's manual.
 */
#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/profile/call_graph.h"

enum { MAX_EVENTS = 32 };

/* Each has its own numbers for compressed names. */
enum space { OBJECT, SOURCE, FUNCTION, SPACES };

struct place {
	struct view name[SPACES];
};

struct callgrind {
	struct import *import;
	struct intern texts, functions, events;
	MAP(struct view) named; /* by id */
	MAP(struct cost) costs;
	ARRAY(uint64_t) amounts;   /* for each of those, one for each event */
	uint64_t sums[MAX_EVENTS]; /* of the own costs since the last totals */
	struct place at, callee;   /* the latter has only what differs */
	struct view function_source, pid;
	size_t positions, line_position;
	uint64_t line;
	enum { NO_CALL, CALL, JUMP } next; /* what the next line of costs belongs to */
	bool needs_totals, is_open;
	struct buf text;
};

static bool starts_as_callgrind(struct view start)
{
	return view_starts_with(start, "# callgrind format") ||
	       ((view_starts_with(start, "events:") || view_find(start, "\nevents:")) &&
		view_find(start, "\nfn="));
}

static struct view keep(struct callgrind *file, struct view text)
{
	return intern_key(&file->texts, intern_add(&file->texts, text));
}

/* "(12) name" declares a number, and "(12)" uses it. */
static struct view name_in(struct callgrind *file, enum space space, struct view value)
{
	const char *close = view_starts_with(value, "(") ? view_find(value, ")") : NULL;
	uint64_t key[2] = { space };

	if (!close || !parse_uint(view_between(value.at + 1, close), &key[1]))
		return keep(file, value);

	struct view name = view_trim(view_between(close + 1, value.at + value.len));
	struct view *named = MAP_ADD(file->named, KEY_OF(key), VIEW(""));

	if (name.len > 0)
		*named = keep(file, name);
	if (named->len == 0)
		die_at_line(file->import->in, "no earlier line gives a name to %s", quoted(value));
	return *named;
}

/* A callee's file is not always that of its own costs, so only the object tells two apart. */
static uint32_t function_at(struct callgrind *file, struct view object, struct view name)
{
	return (uint32_t)intern_add(
		&file->functions,
		buf_format(&file->text, "%.*s\n%.*s", VIEW_ARGS(object), VIEW_ARGS(name)));
}

static struct view if_known(struct view name)
{
	return view_is(name, "???") ? VIEW("") : name;
}

/* An apostrophe brings the depth of recursion, or the callers of --separate-callers. */
static uint32_t current_frame(struct callgrind *file)
{
	struct view rest = file->at.name[FUNCTION], name;

	if (!view_split(&rest, '\'', &name))
		die_at_line(file->import->in, "no line before these costs names a function");
	return import_frame(file->import,
			    (struct frame){ if_known(name), if_known(file->at.name[OBJECT]),
					    if_known(file->at.name[SOURCE]), file->line });
}

static uint64_t count_of(const struct callgrind *file, struct view word)
{
	uint64_t count = 0;

	if (word.len > 0 && !(view_starts_with(word, "0x") ? parse_hex : parse_uint)(word, &count))
		die_at_line(file->import->in, "%s is not a count", quoted(word));
	return count;
}

static void take_positions(struct callgrind *file, struct view *rest)
{
	for (size_t i = 0; i < file->positions; i++) {
		struct view word = view_word(rest);

		if (i != file->line_position || view_is(word, "*"))
			continue;
		if (view_take(&word, "+"))
			file->line += count_of(file, word);
		else if (view_take(&word, "-"))
			file->line -= count_of(file, word);
		else
			file->line = count_of(file, word);
	}
}

static void add_costs(struct callgrind *file, struct view rest)
{
	const struct view *at = file->at.name, *callee = file->callee.name;
	size_t events = file->events.count;
	uint32_t key[3] = { function_at(file, at[OBJECT], at[FUNCTION]), OWN_COST,
			    current_frame(file) };

	if (file->next == CALL) {
		key[1] = function_at(file, callee[OBJECT].at ? callee[OBJECT] : at[OBJECT],
				     callee[FUNCTION]);
		file->callee.name[OBJECT] = (struct view){ 0 };
	}

	size_t place = intern_add(&file->costs.keys, KEY_OF(key));

	if (place == file->costs.len)
		ARRAY_PUSH(file->costs, (struct cost){ key[0], key[1], .frame = key[2] });
	while (file->amounts.len < file->costs.len * events)
		ARRAY_PUSH(file->amounts, 0);
	for (size_t i = 0; i < events; i++) {
		uint64_t count = count_of(file, view_word(&rest));

		file->amounts.at[place * events + i] += count;
		file->sums[i] += file->next == CALL ? 0 : count;
	}
	if (events == 0 || view_word(&rest).len > 0)
		die_at_line(file->import->in, "the line has more costs than there are events");
	file->is_open = true;
}

static void read_setting(struct callgrind *file, struct view key, struct view value)
{
	if (view_is(key, "ob")) {
		file->at.name[OBJECT] = name_in(file, OBJECT, value);
	} else if (view_is(key, "fl")) {
		file->function_source = file->at.name[SOURCE] = name_in(file, SOURCE, value);
	} else if (view_is_one_of(key, "fi fe")) {
		file->at.name[SOURCE] = name_in(file, SOURCE, value);
	} else if (view_is(key, "fn")) {
		file->at.name[FUNCTION] = name_in(file, FUNCTION, value);
		file->at.name[SOURCE] = file->function_source;
	} else if (view_is(key, "cob")) {
		file->callee.name[OBJECT] = name_in(file, OBJECT, value);
	} else if (view_is(key, "cfn")) {
		file->callee.name[FUNCTION] = name_in(file, FUNCTION, value);
	} else if (view_is_one_of(key, "cfi cfl jfi jfn")) {
		name_in(file, view_is(key, "jfn") ? FUNCTION : SOURCE, value);
	} else if (view_is_one_of(key, "calls jump jcnd")) {
		file->next = view_is(key, "calls") ? CALL : JUMP;
	}
}

static void name_events(struct callgrind *file, struct view names)
{
	size_t count = 0;

	for (struct view name; (name = view_word(&names)).len > 0; count++)
		if (intern_add(&file->events, name) != count || count == MAX_EVENTS)
			break;
	if (count != file->events.count || view_trim(names).len > 0 || count > MAX_EVENTS ||
	    file->amounts.len != file->costs.len * count)
		die_at_line(file->import->in, "the events differ from earlier ones, or are over %d",
			    MAX_EVENTS);
}

static void check_totals(struct callgrind *file, struct view totals)
{
	for (size_t i = 0; i < file->events.count; i++) {
		if (count_of(file, view_word(&totals)) != file->sums[i])
			die_at_line(file->import->in, "the costs do not add up to these totals; "
						      "the profile is cut or damaged");
		file->sums[i] = 0;
	}
	file->is_open = false;
}

static void read_header(struct callgrind *file, struct view key, struct view value)
{
	if (view_is(key, "events")) {
		name_events(file, value);
	} else if (view_is(key, "positions")) {
		file->line_position = NOT_FOUND;
		file->positions = 0;
		for (struct view word; (word = view_word(&value)).len > 0; file->positions++)
			if (view_is(word, "line"))
				file->line_position = file->positions;
	} else if (view_is(key, "pid")) {
		file->pid = keep(file, value);
	} else if (view_is(key, "desc")) { /* only Valgrind writes these, and it ends with totals */
		file->needs_totals = true;
	} else if (view_is(key, "totals") ||
		   (view_is(key, "summary") && file->needs_totals && file->is_open)) {
		check_totals(file, value);
	}
}

static void read_any_line(struct callgrind *file, struct view line)
{
	size_t len = 0;

	while (len < line.len && line.at[len] >= 'a' && line.at[len] <= 'z')
		len++;

	struct view key = view_first(line, len), rest = view_after(line, len);

	if (len == 0) {
		take_positions(file, &rest);
		if (file->next != JUMP || view_trim(rest).len > 0)
			add_costs(file, rest);
		file->next = NO_CALL;
	} else if (view_take(&rest, "=")) {
		read_setting(file, key, view_trim(rest));
	} else if (view_take(&rest, ":")) {
		read_header(file, key, view_trim(rest));
	} else {
		die_at_line(file->import->in, "%s is no line of a callgrind profile", quoted(line));
	}
}

static void deliver_event(const struct callgrind *file, size_t event)
{
	struct cost *costs = allocate(file->costs.len, sizeof *costs);

	for (size_t i = 0; i < file->costs.len; i++) {
		costs[i] = file->costs.at[i];
		costs[i].amount = file->amounts.at[i * file->events.count + event];
	}
	deliver_call_graph(
		file->import,
		(struct imported_sample){ intern_key(&file->events, event), .pid = file->pid },
		costs, file->costs.len, file->functions.count);
	free(costs);
}

static void read_callgrind(struct import *import)
{
	struct callgrind file = { .import = import, .positions = 1 };

	for (struct view line; read_line(import->in, &line);)
		if (view_trim(line).len > 0 && line.at[0] != '#')
			read_any_line(&file, line);
	if ((file.needs_totals && file.is_open) || file.next == CALL)
		die_at_line(import->in,
			    "the profile ends before its totals; was the run cut short?");
	for (size_t event = 0; event < file.events.count; event++)
		deliver_event(&file, event);
	intern_free(&file.texts);
	intern_free(&file.named.keys);
	intern_free(&file.functions);
	intern_free(&file.events);
	intern_free(&file.costs.keys);
	free(file.named.at);
	free(file.costs.at);
	free(file.amounts.at);
	buf_free(&file.text);
}

const struct profile_format callgrind_format = { starts_as_callgrind, read_callgrind };
