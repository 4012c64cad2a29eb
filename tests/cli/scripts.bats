# A script fails when any part of it fails. See SCRIPTS in launch-with-timeout(1).
# shellcheck disable=SC2016,SC2154  # the scripts expand their own variables; bats sets stderr
load ../helpers

# Runs each line as a job, in which \n is a line end. It starts with the exit code that it must give.
ends_as_listed() {
	cat >listed
	{ table 'code|command' && sed 's/ /\t/' listed; } >jobs.tsv
	run launch-with-timeout -q "$@" 60 <jobs.tsv
	assert_equal "$(cells 'exit_code command' | sed 's/|/ /')" "$(<listed)"
}

failures() {
	cat <<-'END'
		1 false; true
		3 (exit 3)\ntrue
		127 sqe 5 | gzip
		3 echo a | (exit 3) | cat
		4 (exit 1) | (exit 4) | (exit 2)
		1 false | cat; exit 0
		1 false |\n# why\ncat # not\n
		1 { false; true; } | cat
		1 echo a | while read -r x; do false; true; done
		1 for i in 1 2; do false | cat; done
		1 if true; then false | cat; fi
		1 case a in b|a) false | cat;; esac
		1 f() { false | cat; }; f
		1 x="$(false | cat)"; true
		1 x=`false | cat`; true
		1 (false | cat) >out
		1 false | cat && exit 0
		7 false | cat || exit 7
		1 cat <<-'A' <<B | cat\nit's | (\n\tA\n"\nB\nfalse | cat
		1 IFS=1; false | cat
		2 echo 'a | cat
		2 echo a | | cat
		0 yes | head -n 1
		0 yes | cat | head -n 1; x=$(yes | head -n 1)
		7 yes | head -n 1 && exit 7
		7 if yes | grep -q y; then exit 7; fi
		7 if { echo a; exit 3; } | grep -q a; then exit 7; fi
		0 ! true | false
		0 false | cat || true
		0 { false || true; } | cat
		0 [ -e absent ] && rm absent; true
		0 set +e; false | cat; true
	END
}

@test "a script fails when an earlier line or any stage fails, but not for a stage that is cut short" {
	failures | ends_as_listed
	failures | ends_as_listed --pipefail
}

@test "a script that does not fail means what it means to sh -c" {
	printf 'echo no first line\n' >bare && chmod +x bare
	while IFS= read -r command; do
		command=${command//@/$'\n'}
		launch-with-timeout --results row.tsv --script 60 "$command" >ours
		assert_equal "$command: $(<ours)" "$command: $(sh -c "$command")"
	done <<-'END'
		/bin/echo a; /bin/echo b && /bin/echo c
		/bin/echo 'a;b' "c|d" e\;f g\|h b* ~
		/bin/echo "${x:-"'"}" ${x:-a|b}; /bin/echo "'"
		/bin/echo `echo a; echo b | cat` "$(echo "c|d" | cat)" $(((1 | 2) * 3))
		/bin/echo a # it's | b
		/bin/echo a \>& wait; /bin/echo b
		A='1 2' B=3 printenv A B
		echo -e 'a\tb' | cat
		! /bin/false
		>/dev/null echo a
		./bare
		cat() { echo mine; }; cat
		trap 'echo last' EXIT; /bin/echo first
		exec 9>nine 8>eight; echo a | cat >&9; echo b | cat >&8; cat nine eight
		cat <<A | tr a b@a | $((1 | 2))@A@/bin/echo c
		case a in (a | b) echo c 2>&1 | cat >|file ;; esac; cat file
		sleep 60 | sleep 60 & kill $!; echo done | \@cat
	END
}

@test "a program's death by a signal is told from an exit code" {
	printf '#!/bin/sh\nkill -ABRT $$\n' >abort && chmod +x abort
	printf '%s\n' command 'exit 134' 'cd . && sh -c "exit 134"' ./abort 'A=1 ./abort "$HOME" >/dev/null 2>&1' \
		'cd . && ./abort' './abort; true' './abort | cat' >jobs.tsv
	run -1 launch-with-timeout -q 60 <jobs.tsv
	assert_cells 'exit_code signal' '134|' '134|' '|6' '|6' '|6' '|6' '|6'
	assert_line -n 7 --partial 'died of SIGABRT'
}

@test "allow_exit accepts a program's status, goes on, and leaves tests alone" {
	ends_as_listed --allow-exit 1,3-4 <<-'END'
		0 grep x /dev/null
		0 grep x /dev/null | sh -c 'exit 4'
		2 grep x absent | wc -l
		7 grep x /dev/null; exit 7
		7 grep x /dev/null || exit 7
		7 echo a | grep x || exit 7
		7 f() { grep x /dev/null; }; if f; then exit 0; fi; exit 7
	END
	run -0 launch-with-timeout --allow-exit 1 60 grep x /dev/null
	assert_cells 'status exit_code' 'pass|1'
	pipeline 'job-matrix --variant "a=grep x /dev/null" --set allow_exit=1 | launch-with-timeout -q 60'
	assert_success
	pipeline 'job-matrix --variant a=true --set allow_exit=256'
	assert_trouble '"256" is not a list of exit statuses'
}

@test "a job gets a variable whose name sh would drop" {
	run -0 launch-with-timeout -q 60 < <(table 'command|env.Logging:Level' 'printenv Logging:Level|low')
	assert_cells stdout 'low\n'
}

@test "a pipeline can read the descriptors that its script inherits" {
	run -0 tsv-each 'cat /dev/fd/9 /dev/fd/8 | cat' file 9<<<n 8<<<1
	assert_cells 'status n' 'pass|1'
	run -0 launch-with-timeout -q --script 60 'echo a >&2 | cat' 4<&0 5<&0 6<&0 7<&0 8<&0 9<&0
}

@test "a step before && on an earlier line fails the script, but a test does not" {
	run -1 launch-with-timeout -q 60 < <(printf '%s\n' command 'cd nowhere && true\necho ran' 'cd . && ls nowhere && true; echo ran' \
		'[ -e nowhere ] && rm nowhere; echo ran' 'grep -q x /dev/null && echo x\necho ran' 'ls nowhere && true || echo ran' \
		'for f in nowhere .; do cat $f 2>&- && break; done; cd . &&\n echo ran && ! false')
	assert_cells 'status stdout' 'fail|' 'fail|' 'pass|ran\n' 'pass|ran\n' 'pass|ran\n' 'pass|ran\n'
}

@test "the rules hold for a setup, a load, tsv-each and job-gate" {
	run -125 launch-with-timeout --setup 'false | cat' 60 true
	run -1 launch-with-service --ready up 'echo up; exec sleep 60' 'false | cat'
	run -1 tsv-each 'false | printf "n\n1\n"' file
	assert_cells status error
	run -1 --separate-stderr job-gate 'seq 5 | cat' 'sqe 5 | cat'
	assert_cells verdict failed
}
