/* job-matrix's suites, from YAML to jobs. */
#include "cmd/job-matrix/matrix.h"
#include "cmd/job-matrix/suite_file.h"
#include "tests/fuzz/harness.h"

void fuzz_one(struct input *in)
{
	struct suite suite = { .overrides.iterations = 2 }; /* as millions are slow, not wrong */

	suite_read(&suite, in);
	matrix_write(&suite, (struct shard){ 1, 1 });
}
