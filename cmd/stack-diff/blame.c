#include "cmd/stack-diff/blame.h"

struct frame_cells frame_at(const struct profile *profile, size_t call)
{
	struct frame_cells frame = { profile_name(profile, profile->calls.at[call]),
				     .source = intern_key(&profile->origin_texts,
							  profile->origins.at[call]) };

	view_split(&frame.source, ';', &frame.module);
	return frame;
}

static bool has_sources(const struct profile *profile)
{
	for (size_t i = 0; i < profile->origin_texts.count; i++)
		if (!view_ends_with(intern_key(&profile->origin_texts, i), ";"))
			return true;
	return false;
}

/* A distinct pair of a name and an origin. */
struct known_frame {
	enum code code;
	size_t function; /* its name and its binary, or else its file, as a number */
};

typedef ARRAY(struct known_frame) known_frames;

/* For each call, its place in `known`. */
static uint32_t *find_frames(const struct profile *profile, struct owners *owners,
			     known_frames *known)
{
	uint32_t *places = allocate(profile->calls.len, sizeof *places);
	size_t *last_call = allocate(profile->names.count, sizeof *last_call); /* from 1 */
	struct intern frames = { 0 }, functions = { 0 };
	struct buf text = { 0 };
	bool are_sources_usual = has_sources(profile);

	for (size_t call = 0; call < profile->calls.len; call++) {
		uint32_t key[] = { profile->calls.at[call], profile->origins.at[call] };
		size_t last = last_call[key[0]];
		bool is_as_last = last > 0 && profile->origins.at[last - 1] == key[1];

		places[call] =
			is_as_last ? places[last - 1] : (uint32_t)intern_add(&frames, KEY_OF(key));
		last_call[key[0]] = call + 1;
		if (places[call] < known->len)
			continue;

		struct frame_cells frame = frame_at(profile, call);
		struct view file = frame.module.len > 0 ? frame.module : source_file(frame.source);
		enum code code = code_of(owners, frame);
		bool is_built_in = code == CODE_USER && are_sources_usual && file.len == 0;

		buf_set(&text, KEY_OF(key[0]));
		buf_add(&text, file_name(file));
		ARRAY_PUSH(*known, (struct known_frame){ is_built_in ? CODE_LIBRARY : code,
							 intern_add(&functions, buf_view(&text)) });
	}
	free(last_call);
	intern_free(&frames);
	intern_free(&functions);
	buf_free(&text);
	return places;
}

static uint32_t no_origin(struct profile *profile)
{
	return (uint32_t)intern_add(&profile->origin_texts, VIEW(";"));
}

/*
 * For each call; all that is the user's is CODE_USER. Checkouts that hold none of the code are
 * taken for the wrong ones. A function stays the user's where its line is in another folder or in a
 * library's header, but the latter line is dropped.
 */
static uint8_t *find_codes(struct profile *profile, struct owners *owners)
{
	known_frames known = { 0 };

	ARRAY_RESERVE(known, 1);

	uint32_t *places = find_frames(profile, owners, &known), nowhere = no_origin(profile);
	uint8_t *codes = allocate(profile->calls.len, sizeof *codes);
	bool *is_users = allocate(known.len, sizeof *is_users), is_any_checked_out = false;

	for (size_t i = 0; i < known.len; i++)
		is_any_checked_out |= known.at[i].code == CODE_CHECKED_OUT;
	for (size_t i = 0; i < known.len; i++)
		is_users[known.at[i].function] |=
			known.at[i].code <= (is_any_checked_out ? CODE_USER : CODE_ELSEWHERE);
	for (size_t call = 0; call < profile->calls.len; call++) {
		struct known_frame frame = known.at[places[call]];

		codes[call] = (uint8_t)(is_users[frame.function] ? CODE_USER
								 : MAX(frame.code, CODE_LIBRARY));
		if (is_users[frame.function] && frame.code >= CODE_LIBRARY)
			profile->origins.at[call] = nowhere;
	}
	free(is_users);
	free(places);
	free(known.at);
	return codes;
}

static uint32_t add_name(struct profile *profile, const char *name)
{
	return profile_add_name(profile, view_of(name));
}

/* The name by which the user calls it: __GI___libc_malloc is malloc, and std::vector<T>::at has no
 * T. */
static uint32_t public_name(struct profile *profile, size_t call)
{
	struct frame_cells frame = frame_at(profile, call);
	struct view name = frame.name;
	struct buf shorter = { 0 };
	size_t depth = 0;

	if (is_kernel(frame.module) && !view_is(frame.module, "[vdso]"))
		return add_name(profile, "the kernel");
	view_split(&frame.name, '@', &name);
	view_take(&name, "__GI_");
	view_take(&name, "__libc_");
	if (view_starts_with(name, "__mem") || view_starts_with(name, "__str")) {
		struct view for_one_cpu = view_after(name, 2); /* such as memcmp_evex_movbe */

		view_split(&for_one_cpu, '_', &name);
	}
	for (size_t i = 0; i < name.len; i++) {
		bool opens =
			name.at[i] == '<' && i > 0 && name.at[i - 1] != '.' &&
			!view_find(view_after(view_first(name, i), i - MIN(i, strlen("operator<"))),
				   "operator");

		depth += opens;
		if (depth == 0)
			buf_add_char(&shorter, name.at[i]);
		depth -= depth > 0 && name.at[i] == '>';
	}

	uint32_t number = profile_add_name(profile, view_is(name, "cfree") ? VIEW("free")
									   : buf_view(&shorter));

	buf_free(&shorter);
	return number;
}

static bool is_bare_library(const struct profile *profile, const uint8_t *codes, size_t call)
{
	return codes[call] == CODE_UNNAMED &&
	       view_find(profile_name(profile, profile->calls.at[call]), ".so");
}

/* What the calls from `start` to `end`, none of them the user's, amount to. */
static uint32_t name_beneath(struct profile *profile, const uint8_t *codes, size_t start,
			     size_t end)
{
	if (memchr(codes + start, CODE_JIT, end - start))
		return add_name(profile, "the JIT");
	if (memchr(codes + start, CODE_GC, end - start))
		return add_name(profile, "the GC");
	for (size_t call = start; call < end; call++)
		if (codes[call] == CODE_LIBRARY || codes[call] == CODE_HARNESS ||
		    is_bare_library(profile, codes, call))
			return public_name(profile, call);
	return NO_NAME;
}

static void keep_call(struct profile *profile, struct stack *stack, size_t call)
{
	profile->origins.at[stack->first + stack->depth] = profile->origins.at[call];
	stack_calls(profile, stack)[stack->depth++] = profile->calls.at[call];
}

/* What the JIT and the GC call is theirs, even if only its name is known. */
static const uint8_t *innermost_of_user(const uint8_t *codes, size_t depth)
{
	const uint8_t *innermost = NULL;

	for (size_t i = 0; i < depth && codes[i] != CODE_JIT && codes[i] != CODE_GC; i++)
		if (codes[i] == CODE_USER)
			innermost = &codes[i];
	return innermost;
}

static uint32_t benchmark_in(const struct profile *profile, const struct stack *stack,
			     const uint8_t *codes)
{
	const uint8_t *end = codes + stack->first + stack->depth;
	const uint8_t *harness = memrchr(codes + stack->first, CODE_HARNESS, stack->depth);
	const uint8_t *called =
		harness ? memchr(harness, CODE_USER, (size_t)(end - harness)) : NULL;

	return called ? profile->calls.at[called - codes] : NO_NAME;
}

static struct trimmed trim_stack(struct profile *profile, struct stack *stack, const uint8_t *codes)
{
	size_t start = stack->first, end = start + stack->depth;
	const uint8_t *innermost = innermost_of_user(codes + start, stack->depth);
	struct trimmed trimmed = { NO_NAME, benchmark_in(profile, stack, codes),
				   .is_users = innermost };
	bool is_jit = memchr(codes + start, CODE_JIT, end - start);

	for (size_t call = start; call < end; call++)
		trimmed.has_name |= codes[call] < CODE_TRAMPOLINE;
	stack->depth = 0;
	if (innermost) {
		size_t next = (size_t)(innermost - codes) + 1;

		trimmed.beneath = name_beneath(profile, codes, next, end);
		trimmed.is_work = !memchr(codes + next, CODE_HARNESS, end - next);
		end = next;
	} else if (memchr(codes + start, CODE_START_UP, end - start)) {
		return trimmed;
	} else if (is_jit || memchr(codes + start, CODE_GC, end - start)) {
		profile->calls.at[start] = add_name(profile, is_jit ? "[JIT]" : "[GC]");
		profile->origins.at[start] = no_origin(profile);
		stack->depth = 1;
		trimmed.is_gc = !is_jit;
		return trimmed;
	}
	for (size_t call = start; call < end; call++)
		if (innermost
			    ? codes[call] == CODE_USER
			    : codes[call] == CODE_LIBRARY || is_bare_library(profile, codes, call))
			keep_call(profile, stack, call);
	return trimmed;
}

struct trimmed *blame_users_code(struct profile *profile, struct owners *owners)
{
	uint8_t *codes = find_codes(profile, owners);
	struct trimmed *trimmed = allocate(profile->stacks.len, sizeof *trimmed);

	for (size_t i = 0; i < profile->stacks.len; i++)
		trimmed[i] = trim_stack(profile, &profile->stacks.at[i], codes);
	free(codes);
	return trimmed;
}
