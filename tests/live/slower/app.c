/* `second` makes as many passes as PASSES says. The compiler inlines both steps. */
#include <stdio.h>
#include <stdlib.h>

static unsigned first(unsigned sum)
{
	for (unsigned i = 0; i < 100000; i++)
		sum = sum * 31 + i;
	return sum;
}

static unsigned second(unsigned sum, unsigned passes)
{
	for (unsigned i = 0; i < 100000 * passes; i++)
		sum = (sum ^ i) * 33;
	return sum;
}

int main(void)
{
	const char *text = getenv("PASSES");
	unsigned passes = text ? (unsigned)strtoul(text, NULL, 10) : 1, sum = 1;

	for (int i = 0; i < 300; i++)
		sum = second(first(sum), passes);
	printf("%u\n", sum);
}
