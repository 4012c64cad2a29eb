/* The program of tests/gate/make-repository. Its three functions take about the same time. */
#include <stdio.h>

enum { SIZE = 1 << 16, REPEATS = 400 };

static unsigned char text[SIZE];

static unsigned count_words(unsigned sum)
{
	for (int i = 0; i < SIZE / 2; i++)
		sum = sum * 3 + (text[i] == ' ');
	return sum;
}

static unsigned checksum(unsigned sum)
{
	for (int i = 0; i < SIZE * 50 / 100; i++)
		sum = (sum ^ text[i]) * 33;
	return sum;
}

static unsigned mix_case(unsigned sum)
{
	for (int i = 0; i < SIZE / 2; i++)
		sum = sum * 17 - (text[i] | ' ');
	return sum;
}

int main(void)
{
	unsigned sum = 1;

	for (int i = 0; i < SIZE; i++)
		text[i] = (unsigned char)(i * 7919 % 127);
	for (int i = 0; i < REPEATS * 3; i++)
		sum = mix_case(checksum(count_words(sum)));
	printf("done %u\n", sum);
}
