/*
 * usage: wordfreq BUCKETS ROUNDS
 * Something to profile: it makes up words, counts them in a hash table and ranks them. Fewer
 * buckets make find_word slower and nothing else. The sample profiles come from:
 *
 *   cc -O0 -fno-omit-frame-pointer -o wordfreq wordfreq.c
 *   perf record -e cpu-clock:u -c 1000000 -g ./wordfreq 4096 200     (base; cand has 256)
 *   perf script
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { VOCABULARY = 4096, WORDS = 100000, LETTERS = 8, MAX_BUCKETS = 1 << 16 };

struct word {
	uint64_t hash;
	unsigned count;
	struct word *next;
};

static char text[WORDS][LETTERS];
static struct word words[VOCABULARY];
static struct word *table[MAX_BUCKETS];
static size_t word_count;
static size_t buckets;

static uint32_t next_random(void)
{
	static uint32_t state = 1;

	state = state * 1664525 + 1013904223;
	return state >> 16;
}

static void spell_word(char *letters, uint32_t number)
{
	for (int i = 0; i < LETTERS; i++, number /= 3)
		letters[i] = (char)('a' + number % 3);
}

static void make_text(void)
{
	for (size_t i = 0; i < WORDS; i++)
		spell_word(text[i], next_random() % VOCABULARY);
}

static uint64_t hash_word(const char *letters)
{
	uint64_t hash = 0;

	for (int i = 0; i < LETTERS; i++)
		hash = hash * 31 + (uint64_t)letters[i];
	return hash;
}

static struct word *find_word(uint64_t hash)
{
	struct word **link = &table[hash % buckets];

	while (*link && (*link)->hash != hash)
		link = &(*link)->next;
	if (!*link) {
		*link = &words[word_count++];
		(*link)->hash = hash;
	}
	return *link;
}

static void count_words(void)
{
	for (size_t i = 0; i < WORDS; i++)
		find_word(hash_word(text[i]))->count++;
}

static unsigned highest_count(size_t from, size_t to)
{
	if (to - from == 1)
		return words[from].count;

	unsigned left = highest_count(from, (from + to) / 2);
	unsigned right = highest_count((from + to) / 2, to);

	return left > right ? left : right;
}

static unsigned rank_words(void)
{
	unsigned highest = 0;

	for (size_t to = word_count; to > 256; to -= 256)
		highest += highest_count(0, to);
	return highest;
}

int main(int argc, char **argv)
{
	unsigned long checksum = 0;

	buckets = argc == 3 ? strtoul(argv[1], NULL, 10) : 0;
	if (buckets == 0 || buckets > MAX_BUCKETS) {
		fputs("usage: wordfreq BUCKETS ROUNDS\n", stderr);
		return 2;
	}
	for (unsigned long rounds = strtoul(argv[2], NULL, 10); rounds > 0; rounds--) {
		make_text();
		count_words();
		checksum += rank_words();
	}
	printf("%zu words, checksum %lu\n", word_count, checksum);
	return 0;
}
