# launch-with-timeout --count, with the kernel's counters and valgrind.
# shellcheck disable=SC2016,SC2154  # awk expands these; bats sets stderr
load ../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	cat >work.c <<-'END'
		#include <fcntl.h>
		#include <stdlib.h>
		#include <sys/mman.h>
		#include <sys/wait.h>
		#include <unistd.h>
		int main(int argc, char **argv)
		{
			long pages = atol(argv[1]), size = getpagesize();
			char *memory = mmap(0, (pages + 1) * size, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
			madvise(memory, pages * size, MADV_NOHUGEPAGE);
			if (argc > 2 && argv[2][0] == 'r')
				return read(open("/dev/zero", O_RDONLY), memory, pages * size) < 0;
			for (long i = 0; i < pages * size; i++)
				((volatile char *)memory)[i] = 1;
			if (argc > 2 && argv[2][0] == 'f' && fork())
				wait(0);
			if (argc > 2 && argv[2][0] == 's')
				return system("exit");
			if (argc > 2 && argv[2][0] == 'e')
				execv(argc > 3 ? argv[3] : "/bin/true", argc > 3 ? argv + 3 : argv);
		}
	END
	cc -O1 -o work work.c
	cc -O1 -static -s -o stripped work.c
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
	assert_equal "$(cells 'status instructions' | tail -n 1)" 'fail|'
	assert_equal "$(ls 'tmp %p')" ''
}

@test "valgrind keeps what a program did before an exec, when the next one forks" {
	need valgrind
	echo --leak-check=full >.valgrindrc
	run -0 launch-with-timeout -q --count valgrind 5m < <(table command 'work 4000' \
		'work 4000 exec "$(command -v work)" 0 fork')
	assert_equal "$(ratios instructions)" '1.0 1.0'
}

@test "valgrind gives no count for a fork or exec that it cannot see" {
	need valgrind
	run -1 launch-with-timeout -q --count valgrind 5m < <(table command 'stripped 9' 'stripped 9 fork' 'stripped 9 exec')
	assert_cells status pass error error
	assert_line -n 3 --partial 'stripped static program'
}

@test "valgrind starts .NET" {
	need valgrind dotnet
	run -0 launch-with-timeout -q --count valgrind 10m dotnet "$(dotnet_program swallower)"
}

@test "page faults include those in system calls, and a set-uid program's" {
	((EUID == 0)) || lacking 'only root can make a set-uid program'
	install -o 65534 -m 4755 "$BATS_FILE_TMPDIR/work" other
	run -0 launch-with-timeout -q --count page-faults 60 < <(table command 'work 20000' './other 20000' 'work 20000 read')
	assert_equal "$(ratios page_faults)" '1.0 1.0 1.0'
	run -125 launch-with-timeout -q --count cpu-migrations 60 ./other 100000
	assert_output --partial 'not counted for all of the job'
}

@test "the faults of children that nobody waits for are not silently left out" {
	run -125 launch-with-timeout -q --count page-faults 60 \
		perl -e '$SIG{CHLD} = "IGNORE"; fork or exec "work", 20000; wait'
	assert_output --partial 'ignores SIGCHLD'
}
