#include "common/profile/import.h"

#include <math.h>

enum { START_BYTES = 4096 };

static const struct profile_format *const formats[] = {
	&jfr_format,        &jfr_json_format,  &v8_format,
	&speedscope_format, &callgrind_format, &pprof_format,
};

static const struct profile_format *format_of(struct input *in)
{
	struct view start = view_first(input_peek(in, START_BYTES), START_BYTES);

	view_take(&start, "\xEF\xBB\xBF");
	for (size_t i = 0; i < LENGTH_OF(formats); i++)
		if (formats[i]->starts(start))
			return formats[i];
	return NULL;
}

bool is_importable(struct input *in)
{
	return format_of(in) != NULL;
}

void import_read(struct import *import)
{
	const struct profile_format *format = format_of(import->in);

	if (!format)
		die("%s: %s", import->in->name,
		    import->in->window.len == 0
			    ? "the file is empty"
			    : "this is no pprof, JFR, V8, speedscope or callgrind profile");
	format->read(import);
	if (import->samples == 0)
		die("%s: the profile has no samples; was the run too short?", import->in->name);
	free(import->stack.at);
	intern_free(&import->frames);
	buf_free(&import->text);
}

uint32_t import_frame(struct import *import, struct frame frame)
{
	struct buf *key = &import->text;

	key->len = 0;
	buf_add_frame(key, frame.name.len > 0 ? frame.name : VIEW("[unknown]"));
	buf_add_char(key, ';');
	buf_add_frame(key, frame.module);
	buf_add_char(key, ';');
	buf_add_frame(key, frame.file);
	if (frame.file.len > 0 && frame.line > 0) {
		buf_add_char(key, ':');
		buf_add_uint(key, frame.line);
	}
	return (uint32_t)intern_add(&import->frames, buf_view(key));
}

struct frame_cells import_frame_cells(const struct import *import, uint32_t frame)
{
	struct frame_cells cells = { .source = intern_key(&import->frames, frame) };

	view_split(&cells.source, ';', &cells.name);
	view_split(&cells.source, ';', &cells.module);
	return cells;
}

void import_push(struct import *import, uint32_t frame)
{
	if (import->stack.len == IMPORT_MAX_DEPTH)
		die("%s: a stack has more than %d frames", import->in->name, IMPORT_MAX_DEPTH);
	ARRAY_PUSH(import->stack, frame);
}

void import_reverse(struct import *import)
{
	uint32_t *frames = import->stack.at;

	for (size_t i = 0, j = import->stack.len; i + 1 < j; i++) {
		uint32_t frame = frames[--j];

		frames[j] = frames[i];
		frames[i] = frame;
	}
}

void import_deliver(struct import *import, const struct imported_sample *sample)
{
	if (!(sample->period.real >= 0 && sample->period.real <= 1e30))
		die("%s: a sample weighs %g, which is not from 0 to 1e30; is this the difference "
		    "of two profiles?",
		    import->in->name, sample->period.real);
	import->samples++;
	import->take(import, sample);
}

void import_weigh(struct imported_sample *sample, struct number amount, struct view unit)
{
	static const struct {
		const char *names;
		enum unit unit;
		int factor;
	} units[] = {
		{ "nanoseconds ns", UNIT_NS, 1 },
		{ "microseconds us", UNIT_NS, 1000 },
		{ "milliseconds ms", UNIT_NS, 1000000 },
		{ "seconds s", UNIT_NS, 1000000000 },
		{ "bytes", UNIT_BYTES, 1 },
	};

	sample->period = amount;
	sample->unit = UNIT_NONE;
	for (size_t i = 0; i < LENGTH_OF(units) && sample->unit == UNIT_NONE; i++) {
		if (!view_is_one_of(unit, units[i].names))
			continue;
		sample->unit = units[i].unit;
		sample->period = amount.is_integer
					 ? number_of_integer(amount.integer * units[i].factor)
					 : number_of_real(round(amount.real * units[i].factor));
	}
}
