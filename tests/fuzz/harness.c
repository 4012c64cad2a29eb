#include "tests/fuzz/harness.h"

#include <fcntl.h>

#include "common/io/output.h"
#include "common/profile/builder.h"
#include "tests/fuzz/profile_input.h"

/* The linker sends our own calls of the allocator here (--wrap); libraries' calls go past. */
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_calloc(size_t count, size_t size);
void *__real_reallocarray(void *old, size_t count, size_t size);
void __real_free(void *memory);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_reallocarray(void *old, size_t count, size_t size);
void __wrap_free(void *memory);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void **live;
static size_t live_count, live_room;
static _Thread_local bool tracking;

static void *remember(void *memory)
{
	if (!tracking || !memory)
		return memory;
	if (live_count == live_room) {
		live_room = 2 * live_room + 1024;
		live = __real_reallocarray(live, live_room, sizeof *live);
	}
	return live[live_count++] = memory;
}

static void forget(const void *memory)
{
	for (size_t i = tracking && memory ? live_count : 0; i-- > 0;) {
		if (live[i] == memory) {
			live[i] = live[--live_count];
			return;
		}
	}
}

void *__wrap_calloc(size_t count, size_t size)
{
	return remember(__real_calloc(count, size));
}

void *__wrap_reallocarray(void *old, size_t count, size_t size)
{
	forget(old);
	return remember(__real_reallocarray(old, count, size));
}

void __wrap_free(void *memory)
{
	forget(memory);
	__real_free(memory);
}

static void run_target(void *in)
{
	fuzz_one(in);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	static int nowhere;
	struct input *in;

	if (!nowhere)
		nowhere = open("/dev/null", O_WRONLY);
	standard_output = (struct output){ .fd = nowhere, .name = "stdout" };

	tracking = true;
	in = input_from_memory((struct view){ (const char *)bytes, size }, "fuzz");
	attempt(run_target, in);
	input_close(in);
	tracking = false;
	while (live_count > 0)
		__real_free(live[--live_count]);
	return 0;
}
// NOLINTEND(bugprone-reserved-identifier)

void profile_read_input(struct profile *profile, struct input *in,
			const struct profile_options *options)
{
	struct builder builder = builder_start(profile, options);

	add_any_format(&builder, in);
	builder_finish(&builder);
}
