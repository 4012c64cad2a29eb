# launch-with-timeout --count, with the kernel's counters and valgrind.
# shellcheck disable=SC2016,SC2154  # awk expands these; bats sets stderr
load ../helpers

setup_file() {
	cc -O1 -o "$BATS_FILE_TMPDIR/work" -x c - <<-'END'
		#include <stdlib.h>
		#include <sys/mman.h>
		#include <sys/wait.h>
		#include <unistd.h>
		int main(int argc, char **argv)
		{
			long pages = atol(argv[1]), size = getpagesize();
			char *memory = mmap(0, (pages + 1) * size, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
			madvise(memory, pages * size, MADV_NOHUGEPAGE);
			for (long i = 0; i < pages * size; i++)
				((volatile char *)memory)[i] = 1;
			if (argc > 2 && argv[2][0] == 'f' && fork())
				wait(0);
			if (argc > 2 && argv[2][0] == 's')
				return system("exit");
			if (argc > 2 && argv[2][0] == 'e')
				execl("/bin/true", "true", (char *)0);
		}
	END
	PATH=$BATS_FILE_TMPDIR:$PATH
}

# ratios COLUMN prints each row's count as a multiple of the first row's, to the nearest tenth.
ratios() {
	cells "$1" | awk 'NR == 1 { first = $1 } { printf "%s%.1f", (NR > 1 ? " " : ""), $1 / first }'
}

@test "a counter covers the whole tree of a job, and nothing else" {
	run -0 launch-with-timeout -q --count page-faults,task-clock,cpu 60 < <(table 'command|setup' \
		'work 20000|' 'work 20000 & setsid work 20000; wait|' 'work 20000|work 20000')
	assert_equal "$(ratios page_faults)" '1.0 2.0 1.0'
	cells 'page_faults task_clock_ns' | awk -F '|' '$1 < 20000 || $2 < 1e6 { exit 1 }'
}

@test "a hardware counter counts, or says why not and what to use" {
	run --separate-stderr launch-with-timeout -q --count instructions 60 work 1000
	if ((status == 0)); then
		(($(cells instructions) > 4000000))
	else
		assert_failure 125
		assert_regex "$stderr" 'cannot count instructions.*--count valgrind'
	fi
}

@test "valgrind counts each instruction once, across forks and execs" {
	need valgrind
	mkdir 'tmp %p'
	TMPDIR="$PWD/tmp %p" run -1 launch-with-timeout -q --count valgrind 5m < <(table command 'work 2000' \
		'work 2200' 'work 2000 fork' 'work 2000 exec' 'work 2000 system' \
		'cd /; work 2000; work 2000' 'exit 1')
	assert_equal "$(ratios instructions)" '1.0 1.1 1.0 1.0 1.0 2.0 0.0'
	assert_line -n 7 --regexp $'^fail.*\t$'
	assert_equal "$(ls 'tmp %p')" ''
}
