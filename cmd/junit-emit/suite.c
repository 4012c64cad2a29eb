#include "cmd/junit-emit/suite.h"

#include <sys/utsname.h>
#define XXH_INLINE_ALL
#include <time.h>
#include <xxhash.h>

#include "cmd/junit-emit/shorten.h"
#include "common/base/text.h"

/*
 * GitLab refuses a file of 30 MB, and keeps 255 characters of a name. Sizes in the file are
 * counted with their escapes.
 */
enum {
	MAX_NAME = 240,
	MAX_TITLE = 60,
	MAX_MESSAGE = 2000,
	MAX_TEXT = 200000,
	ROOM_FOR_TEXTS = 6000000,
	ROOM_FOR_GOOD_CASES = 17000000,
	ROOM_FOR_CASES = 23000000, /* the rest of which is for bad cases */
	PASS_MARKUP = 100,         /* at most, in either format */
	OTHER_MARKUP = 260,
};

#define MAX_SECONDS 1e9

static size_t escaped_size(const char *text)
{
	size_t size = 0;

	for (; text && *text; text++)
		size += strchr("<>&\"\t\r\n", *text) ? strlen("&quot;") : 1;
	return size;
}

/*
 * Makes `to` a name on one line, without runs of blanks: readers collapse those, which would make
 * different names the same. A name that is cut ends in a hash of the whole.
 */
static void make_name(struct buf *to, struct view text, size_t limit, const char *fallback)
{
	struct buf printable = { 0 };

	to->len = 0;
	text_add_printable(&printable, text);
	FOR_WORDS (word, buf_view(&printable))
		buf_add_part(to, " ", word);
	buf_free(&printable);
	if (to->len == 0)
		buf_add_str(to, fallback);
	if (to->len > limit) {
		unsigned hash = (unsigned)XXH3_64bits(to->at, to->len);

		to->len = shorten(to->at, to->len, limit - strlen("~12345678"));
		buf_printf(to, "~%08x", hash);
	}
}

/* GitLab keeps only the first case of a name, so later ones get " #2" and so on. */
static const char *unique_name(struct test_suite *suite, struct view text)
{
	struct buf *name = &suite->scratch;

	make_name(name, text, MAX_NAME, "result");

	size_t stem_len = name->len;
	size_t first = intern_add(&suite->names, buf_view(name));
	size_t number = first;

	while (number < suite->repeats.len) {
		name->len = stem_len;
		buf_printf(name, " #%zu", ++suite->repeats.at[first]);
		number = intern_add(&suite->names, buf_view(name));
	}
	ARRAY_PUSH(suite->repeats, 1);
	return intern_key(&suite->names, number).at;
}

/* Shortens a text to its share of the room, counts it, and returns where it now lies. */
static char *fit_text(struct test_suite *suite, char *text, size_t limit)
{
	if (!text)
		return NULL;

	size_t len = shorten(text, strlen(text), MIN(limit, (size_t)MAX_TEXT >> suite->halvings));

	text[len] = '\0';
	suite->text_bytes += escaped_size(text);
	return reallocate(text, len + 1, 1);
}

static void fit_texts(struct test_suite *suite, struct test_case *test)
{
	test->message = fit_text(suite, test->message, MAX_MESSAGE);
	test->text = fit_text(suite, test->text, MAX_TEXT);
}

static char *printable_copy(struct view text)
{
	struct buf copy = { 0 };

	if (text.len == 0)
		return NULL;
	text_add_printable(&copy, text);
	return buf_str(&copy);
}

static struct test_case *add_case(struct test_suite *suite, const struct description *description)
{
	struct test_case test = {
		.status = description->status,
		.name = unique_name(suite, description->name),
		.message = printable_copy(description->message),
		.text = printable_copy(description->text),
		.seconds = description->seconds > 0 ? MIN(description->seconds, MAX_SECONDS) : 0,
	};

	suite->count[test.status]++;
	suite->seconds += test.seconds;
	ARRAY_PUSH(suite->cases, test);
	return &suite->cases.at[suite->cases.len - 1];
}

void suite_add(struct test_suite *suite, const struct description *description)
{
	bool is_bad = status_is_bad(description->status);

	if (suite->case_bytes > (is_bad ? ROOM_FOR_CASES : ROOM_FOR_GOOD_CASES)) {
		suite->left_out++;
		suite->bad_left_out += is_bad;
		return;
	}

	struct test_case *test = add_case(suite, description);

	suite->case_bytes += escaped_size(test->name) + suite->title_bytes +
			     (test->status == STATUS_PASS ? PASS_MARKUP : OTHER_MARKUP);
	fit_texts(suite, test);
	/* All texts shrink alike, so that the last failure says as much as the first. */
	while (suite->text_bytes > ROOM_FOR_TEXTS) {
		suite->halvings++;
		suite->text_bytes = 0;
		for (size_t i = 0; i < suite->cases.len; i++)
			fit_texts(suite, &suite->cases.at[i]);
	}
}

void suite_add_note(struct test_suite *suite, enum status status, const char *name,
		    const char *message)
{
	struct view text = utf8_first(view_of(message), MAX_MESSAGE);

	add_case(suite, &(struct description){ status, view_of(name), text, text, 0 });
}

void suite_set_title(struct test_suite *suite, const char *title)
{
	make_name(&suite->title, view_of(title), MAX_TITLE, "perfpipe");
	suite->title_bytes = escaped_size(buf_str(&suite->title));
}

void suite_finish(struct test_suite *suite)
{
	struct utsname system;
	time_t now = time(NULL);

	strftime(suite->date, sizeof suite->date, "%F", gmtime(&now));
	strftime(suite->time, sizeof suite->time, "%T", gmtime(&now));
	make_name(&suite->host, view_of(uname(&system) == 0 ? system.nodename : ""), MAX_NAME,
		  "localhost");
	buf_str(&suite->host);
	if (suite->left_out > 0) {
		char *message = text_printf("%zu more rows, %zu of them bad, were left out to keep "
					    "the report under 30 MB",
					    suite->left_out, suite->bad_left_out);

		warning("%s", message);
		suite_add_note(suite, suite->bad_left_out > 0 ? STATUS_ERROR : STATUS_SKIP,
			       "rows left out", message);
	}
}
