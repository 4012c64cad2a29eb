/* The payloads are those of CounterPayload.cs and MetricsEventSource.cs in dotnet/runtime. */
#include "cmd/counter-filter/counters.h"

#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/pipe/tsv_writer.h"

struct reader {
	struct events *in;
	const struct event_choice *choice;
	struct tsv_writer out;
	struct buf provider, name, tags, unit; /* of the current event */
	struct intern asked_meters, found_meters;
	MAP(struct buf) own_tags; /* by process and id: those of the instrument and its meter */
	bool has_values, has_meter_session;
	const char *loss; /* why some values are missing, or NULL */
};

static struct view set_text(struct buf *to, struct reader *self, const char *field)
{
	to->len = 0;
	payload_add_text(to, &self->in->payload, view_of(field));
	return buf_view(to);
}

static void write_value(struct reader *self, struct number value)
{
	double time_ms = event_time_ms(self->in);

	self->has_values = true;
	if (!choice_has_time(self->choice, time_ms))
		return;
	tsv_put_fixed(&self->out, time_ms, 4);
	tsv_put(&self->out, buf_view(&self->provider));
	tsv_put(&self->out, buf_view(&self->name));
	tsv_put(&self->out, buf_view(&self->tags));
	tsv_put_number(&self->out, value);
	tsv_put(&self->out, buf_view(&self->unit));
	tsv_end_row(&self->out);
}

/* NAN, which gives an empty cell, if the field is not a finite number. */
static struct number number_in(struct reader *self, const char *field)
{
	struct number value;

	if (!payload_find_number(&self->in->payload, view_of(field), &value))
		return number_of_real(NAN);
	return value;
}

/* A meter's values come as text. */
static struct number number_of_text(const struct reader *self, struct view text)
{
	struct number value;

	if (parse_number(text, &value))
		return value;
	if (!view_is_one_of(text, "NaN Infinity -Infinity"))
		die_at_line(self->in->table->input, "payload: %s is not a number", quoted(text));
	return number_of_real(NAN);
}

static void read_event_counter(struct reader *self, struct view provider)
{
	bool is_sum = view_is(payload_string(&self->in->payload, VIEW("CounterType")), "Sum");

	/* The mean of no values is given as 0. */
	if (!is_sum && number_in(self, "Count").real == 0)
		return;
	buf_set(&self->provider, provider);
	set_text(&self->name, self, "Name");
	set_text(&self->tags, self, "Metadata");
	set_text(&self->unit, self, "DisplayUnits");
	write_value(self, number_in(self, is_sum ? "Increment" : "Mean"));
}

static void read_pool_adjustment(struct reader *self)
{
	static const char reasons[] = "warmup initializing random-move climbing-move change-point "
				      "stabilizing starvation timed-out cooperative-blocking";
	uint64_t threads = payload_uint(&self->in->payload, VIEW("NewWorkerThreadCount"));
	uint64_t reason = payload_uint(&self->in->payload, VIEW("Reason"));

	buf_set(&self->provider, VIEW(RUNTIME_PROVIDER));
	buf_set(&self->name, VIEW("threadpool-adjustment"));
	buf_set(&self->unit, VIEW("threads"));
	buf_set(&self->tags, VIEW("reason="));
	buf_add(&self->tags, word_at(reasons, reason));
	if (word_at(reasons, reason).len == 0)
		buf_add_uint(&self->tags, reason);
	write_value(self, number_of_integer(threads));
}

/* NULL before .NET 9, whose events have no id. */
static struct buf *own_tags_of(struct reader *self)
{
	uint64_t key[] = { event_pid(self->in), 0 };

	if (!payload_find_uint(&self->in->payload, VIEW("instrumentId"), &key[1]))
		return NULL;
	return MAP_ADD(self->own_tags, KEY_OF(key), (struct buf){ 0 });
}

static void add_tags(struct buf *to, struct reader *self, const char *field)
{
	struct view tags;

	if (payload_find_string(&self->in->payload, view_of(field), &tags) && tags.len > 0)
		payload_unescape(buf_separate(to, ","), tags);
}

static void begin_instrument(struct reader *self)
{
	struct buf *tags = own_tags_of(self);

	intern_add(&self->found_meters, set_text(&self->name, self, "meterName"));
	if (!tags)
		return;
	tags->len = 0;
	add_tags(tags, self, "meterTags");
	add_tags(tags, self, "instrumentTags");
}

static void read_instrument(struct reader *self)
{
	const struct buf *own_tags = own_tags_of(self);

	set_text(&self->provider, self, "meterName");
	set_text(&self->name, self, "instrumentName");
	set_text(&self->unit, self, "unit");
	buf_set(&self->tags, own_tags ? buf_view(own_tags) : VIEW(""));
	add_tags(&self->tags, self, "tags");
}

/* The text is empty if nothing was measured, as in the first report of an observed counter. */
static void read_meter_value(struct reader *self, const char *field)
{
	struct view text = payload_string(&self->in->payload, view_of(field));

	read_instrument(self);
	if (text.len > 0)
		write_value(self, number_of_text(self, text));
}

/* .NET 7 gives only the change. */
static void read_up_down_counter(struct reader *self)
{
	struct view level;
	bool has_level = payload_find_string(&self->in->payload, VIEW("value"), &level);

	read_meter_value(self, has_level ? "value" : "rate");
}

/* A `percent` of NAN adds nothing to the name. */
static void write_statistic(struct reader *self, const char *name, double percent,
			    struct number value)
{
	size_t own_tags = self->tags.len;

	buf_printf(buf_separate(&self->tags, ","), "statistic=%s", name);
	buf_add_real(&self->tags, percent, 6);
	write_value(self, value);
	self->tags.len = own_tags;
}

/* The quantiles are as in "0.5=12;0.95=40". The count and the sum came with .NET 8. */
static void read_histogram(struct reader *self)
{
	struct view quantiles = payload_string(&self->in->payload, VIEW("quantiles"));
	struct number count = number_in(self, "count"), sum = number_in(self, "sum");
	struct view pair, share;

	read_instrument(self);
	while (view_split(&quantiles, ';', &pair) && pair.len > 0) {
		view_split(&pair, '=', &share);
		write_statistic(self, "p", 100 * number_of_text(self, share).real,
				number_of_text(self, pair));
	}
	if (isnan(count.real))
		return;
	write_statistic(self, "sum", NAN, sum);
	self->unit.len = 0;
	write_statistic(self, "count", NAN, count);
}

/* The runtime accepts any name for a meter, so a mistyped one would only be silent. */
static void note_asked_meter(struct reader *self)
{
	struct view message = set_text(&self->name, self, "Message"), meter;

	if (view_take(&message, "Parsed metric: ") && view_split(&message, '\\', &meter) &&
	    !view_ends_with(meter, "*"))
		intern_add(&self->asked_meters, meter);
}

static void read_meter_news(struct reader *self, struct view event)
{
	const char *source = events_source(self->in);

	if (view_is(event, "Message")) {
		note_asked_meter(self);
	} else if (view_is(event, "BeginInstrumentReporting")) {
		begin_instrument(self);
	} else if (view_is(event, "InitialInstrumentEnumerationComplete")) {
		self->has_meter_session = true;
	} else if (view_ends_with(event, "LimitReached")) {
		self->loss = "the meters have more sets of tags than the runtime follows";
	} else if (view_starts_with(event, "MultipleSessions")) {
		/* The session that came first hears of the refusal too. */
		if (!self->has_meter_session)
			self->loss = "another tool was reading the meters, and only one can";
	} else if (view_ends_with(event, "Error")) {
		warning("%s: a meter failed: %s", source,
			quoted(set_text(&self->name, self, "errorMessage")));
	}
}

static void read_meter_event(struct reader *self)
{
	struct view event = event_name(self->in);

	if (view_is(event, "CounterRateValuePublished"))
		read_meter_value(self, "rate");
	else if (view_is(event, "GaugeValuePublished"))
		read_meter_value(self, "lastValue");
	else if (view_is(event, "HistogramValuePublished"))
		read_histogram(self);
	else if (view_is(event, "UpDownCounterRateValuePublished"))
		read_up_down_counter(self);
	else
		read_meter_news(self, event);
}

static void finish(struct reader *self)
{
	const char *source = events_source(self->in);

	for (size_t i = 0; i < self->asked_meters.count; i++) {
		struct view meter = intern_key(&self->asked_meters, i);

		if (intern_find(&self->found_meters, meter) == NOT_FOUND)
			warning("%s: the process had no meter named %s", source, quoted(meter));
	}
	if (self->loss)
		die("%s: values are missing: %s", source, self->loss);
	if (!self->has_values)
		die("%s: no counters%s; record for over a second with --trace counters or --meter",
		    source, self->choice->pid == ANY_PID ? "" : " from that process");
}

void write_counters(struct events *in, const struct event_choice *choice)
{
	struct reader self = {
		.in = in,
		.choice = choice,
		.out = tsv_stdout_words("time_ms provider name tags value unit"),
	};

	while (events_next(in)) {
		struct view provider = event_provider(in);

		if (!choice_has_pid(choice, event_pid(in)))
			continue;
		if (in->provider == PROVIDER_RUNTIME && in->id == THREAD_POOL_ADJUSTMENT)
			read_pool_adjustment(&self);
		else if (view_is(event_name(in), "EventCounters"))
			read_event_counter(&self, provider);
		else if (view_is(provider, METRICS_PROVIDER))
			read_meter_event(&self);
	}
	finish(&self);
}
