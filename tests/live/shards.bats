# Runs the recipe under SEVERAL MACHINES in job-matrix(1), as it stands there, over real ssh.
load ../helpers

# Starts sshd on a free loopback port, and sets `port` and `sshd_pid`.
start_sshd() {
	local _
	((EUID != 0)) || mkdir -p /run/sshd
	for _ in {1..20}; do
		port=$((20000 + RANDOM % 10000))
		: >sshd.log
		"$(command -v sshd)" -D -f "$PWD/sshd_config" -E "$PWD/sshd.log" -p "$port" 3>&- &
		sshd_pid=$!
		while kill -0 "$sshd_pid" 2>/dev/null; do
			grep -q 'Server listening' sshd.log && return
			sleep 0.05
		done
	done
	sshd_pid=
	fail "sshd did not start: $(cat sshd.log)"
}

# Three names for the one server. It does not know the key of `locked-out`.
configure_ssh() {
	echo "ours $(cat host_key.pub)" >known_hosts
	cat >ssh_config <<-END
		Host one two
		IdentityFile $PWD/user_key
		Host locked-out
		IdentityFile $PWD/unknown_key
		Host *
		HostName 127.0.0.1
		Port $port
		HostKeyAlias ours
		UserKnownHostsFile $PWD/known_hosts
		IdentitiesOnly yes
		IdentityAgent none
		BatchMode yes
	END
	export PARALLEL_SSH="ssh -F $PWD/ssh_config" PARALLEL_HOME=$PWD/parallel
	mkdir "$PARALLEL_HOME"
}

setup() {
	PATH=$PATH:/usr/sbin
	need sshd ssh ssh-keygen parallel
	cd "$BATS_TEST_TMPDIR" || return
	for key in host_key user_key unknown_key; do
		ssh-keygen -q -t ed25519 -N '' -f "$key"
	done
	cat >sshd_config <<-END
		ListenAddress 127.0.0.1
		HostKey $PWD/host_key
		AuthorizedKeysFile $PWD/user_key.pub
		AuthenticationMethods publickey
		PidFile none
		StrictModes no
		PermitUserRC no
		SetEnv PATH=$PWD/bin:$BUILD/bin:/usr/bin:/bin HOME=$PWD
	END
	start_sshd
	configure_ssh
	# shellcheck disable=SC2016  # these are Markdown's backquotes
	sed -n '/^```sh$/,/^```$/{/^```/!p}' "$ROOT/man/job-matrix.1.md" >recipe.sh
	cat >suite.yaml <<-'END'
		iterations: 2
		command: echo "$SSH_CONNECTION"
		expect: ^127\.0\.0\.1
		benchmarks: {a: , b: , c: , d: , e: }
		variants: {base: , cand: }
	END
}

teardown() {
	[[ -z ${sshd_pid:-} ]] || kill "$sshd_pid"
}

assert_one_result_for_each_job() {
	assert_equal "$(cut -f 1-4 results.tsv | sort)" "$(cut -f 1-4 jobs.tsv | sort)"
}

@test "shards on two hosts give one result for each job" {
	printf '1/%s\n' one two >hosts
	run -0 sh recipe.sh
	assert_one_result_for_each_job
	run -0 junit-emit results.tsv
	assert_output --partial 'tests="20" failures="0" errors="0" skipped="0"'
}

@test "the shards of a host that cannot be reached become errors" {
	printf '1/%s\n' one locked-out >hosts
	run -1 sh recipe.sh
	assert_one_result_for_each_job
	run -1 junit-emit results.tsv
	assert_output --regexp 'tests="20" failures="0" errors="(4|8|12|16)"'
}

@test "a shard that is killed halfway keeps its rows, and the rest become errors" {
	# On the hosts, a launcher that dies without a word after the first benchmark's rows.
	mkdir bin
	cat >bin/launch-with-timeout <<-END
		#!/bin/sh
		head -n 5 | "$BUILD/bin/launch-with-timeout" "\$@"
		kill -KILL \$\$
	END
	chmod +x bin/launch-with-timeout
	printf '1/%s\n' one two >hosts
	run -1 sh recipe.sh
	assert_one_result_for_each_job
	run -0 tsv-where status=error results.tsv
	assert_cells benchmark e e e e
}
