/* The shape of a payload, as a tree of fields. Its memory belongs to the arena that built it. */
#pragma once

#include <stdint.h>

#include "common/base/arena.h"

enum field_type {
	FIELD_GAP, /* bytes that are not shown; it has no key */
	FIELD_U8,
	FIELD_U16,
	FIELD_U32,
	FIELD_U64,
	FIELD_ADDRESS32,
	FIELD_ADDRESS64,
	FIELD_I8,
	FIELD_I16,
	FIELD_I32,
	FIELD_I64,
	FIELD_VARUINT,
	FIELD_VARINT,
	FIELD_FLOAT,
	FIELD_DOUBLE,
	FIELD_BOOL8,
	FIELD_BOOL32,
	FIELD_BOOL, /* see SHORT_BOOLS */
	FIELD_FILETIME,
	FIELD_TIME, /* see SHORT_TIMES */
	FIELD_GUID,
	FIELD_UTF16_STRING, /* up to a zero */
	FIELD_UTF8_STRING,
	FIELD_UTF16_UNIT, /* an array of units, or of hex bytes, is one string */
	FIELD_UTF8_UNIT,
	FIELD_HEX_BYTE,
	FIELD_OBJECT,
	FIELD_ARRAY,
	FIELD_UNKNOWN,
};

#define LAST_PLAIN_FIELD FIELD_ADDRESS64

/* How an array's elements are found. */
enum extent {
	EXTENT_PREFIXED, /* after a 16-bit count */
	EXTENT_FIXED,    /* `count` of them */
	EXTENT_COUNTED,  /* as many as the field with this `counter` held */
	EXTENT_RELATIVE, /* at a 16-bit offset from after this field, for a 16-bit size */
	EXTENT_ABSOLUTE, /* likewise, from the payload's start */
};

/* Writers store some types in two ways under one code. Only the payload's size tells which. */
enum dialect {
	SHORT_BOOLS = 1, /* one byte from a self-describing EventSource, else four */
	SHORT_TIMES = 2, /* a FILETIME from EventSource, where NetTrace 6 specifies a SYSTEMTIME */
};

enum {
	MAX_COUNTERS = 4, /* in one layout; number 0 stands for none */
	KEY_PADDING = 32, /* readable bytes at every key, so that one move copies most keys */
};

struct field {
	enum field_type type;
	enum extent extent;
	size_t size;   /* of an integer, an address or a gap; otherwise 0 */
	uint64_t mask; /* of that many bytes */
	uint16_t count;
	uint8_t counter;       /* where an unsigned field leaves its value, or an array finds it */
	bool has_key;          /* of an object: whether any member shows */
	struct view key;       /* the JSON before the value: `{"Name":` or `,"Name":` */
	struct field *members; /* an object's first field, or an array's element */
	struct field *next;
};

struct layout {
	const struct field *object; /* NULL if the payload is not described */
	unsigned dialects;          /* those that would make a difference */
	/*
	 * Bytes after the last field are a misfit. EventSource writes some arguments wider than it
	 * describes them, and then only the payload's size shows that later fields have moved.
	 */
	bool is_whole;
};

struct field *field_new(struct arena *arena, enum field_type type);
struct field *field_new_array(struct arena *arena, enum extent extent, struct field *element);

/* The bytes that an integer or an address takes; 0 for any other type. */
size_t plain_size(enum field_type type);

/* The name as JSON has it. */
struct view field_name(const struct field *member);

/* An object under construction. `last` starts as NULL. */
struct object_builder {
	struct field *object, *last;
};

void object_append(struct arena *arena, struct object_builder *builder, struct view name,
		   struct field *member);
void object_append_gap(struct arena *arena, struct object_builder *builder, size_t size);

/*
 * A copy of an object that shows only the fields of the blank-separated names, and those that
 * cannot be passed over unread. Integers that count nothing can be, and so can a last
 * array that another field counts.
 */
struct field *object_trimmed(struct arena *arena, const struct field *object, const char *names);
