# Makes events streams for the tests of the programs that read them.

# events 'TIME THREAD ID PAYLOAD [STACK]'... writes a whole stream around those events.
# THREAD is TID, or PID/TID. ID is a runtime event's, or PROVIDER:ID:NAME.
events() {
	table 'time_ms|pid|tid|cpu|provider|event|id|version|payload|stack' \
		'0|7|||perfpipe|TraceStart|||{"format":"nettrace"}|'
	printf '%s\n' "$@" | awk -v OFS='\t' 'NF {
		if (split($2, thread, "/") == 1) { thread[2] = thread[1]; thread[1] = 7 }
		if (split($3, kind, ":") == 1) { kind[2] = kind[1]; kind[1] = "runtime"; kind[3] = "E" kind[2] }
		sub(/^runtime$/, "Microsoft-Windows-DotNETRuntime", kind[1])
		sub(/^rundown$/, "Microsoft-Windows-DotNETRuntimeRundown", kind[1])
		sub(/^sampler$/, "Microsoft-DotNETCore-SampleProfiler", kind[1])
		gsub(/~/, " ", $4)
		print $1, thread[1], thread[2], "", kind[1], kind[3], kind[2], 0, $4, $5
	}'
	table '999|7|||perfpipe|TraceEnd|||{"complete":true}|'
}

# fields NAME=VALUE... writes a payload. Values that are not numbers become strings, in which ~
# stands for a blank.
fields() {
	local field value text=''
	for field; do
		value=${field#*=}
		[[ $value =~ ^([0-9]+|\[.*\])$ ]] || value=\"$value\"
		text+=${text:+,}\"${field%%=*}\":$value
	done
	echo "{$text}"
}

# method ID START SIZE FLAGS NAMESPACE NAME [SIGNATURE] writes a method event's payload.
method() {
	fields MethodID="$1" ModuleID=1 MethodStartAddress=$(($2)) MethodSize=$(($3)) \
		MethodFlags=$(($4)) MethodNamespace="$5" MethodName="$6" MethodSignature="${7:-void~~()}"
}

# named START TYPE METHOD tells of a method of 0x100 bytes. Like those below, it writes a line for `events`.
named() { echo "0 1 143 $(method 1 "$1" 0x100 8 "$2" "$3")"; }

# task_event TIME THREAD ID:NAME FIELDS [STACK]
task_event() {
	# shellcheck disable=SC2086  # the fields are words
	echo "$1 $2 System.Threading.Tasks.TplEventSource:$3 $(fields $4) ${5:-}"
}

# await_begin TIME THREAD TASK AWAITER STACK, and await_end TIME THREAD TASK
await_begin() { task_event "$1" "$2" 10:TaskWaitBegin "TaskID=$3 Behavior=2 ContinueWithTaskID=$4" "$5"; }
await_end() { task_event "$1" "$2" 11:TaskWaitEnd "TaskID=$3" "${4:-}"; }

# enqueue TIME THREAD WORK [STACK], and dequeue TIME THREAD WORK
enqueue() { echo "$1 $2 System.Diagnostics.Eventing.FrameworkEventSource:30:Enqueue {\"workID\":$3} ${4:-}"; }
dequeue() { echo "$1 $2 System.Diagnostics.Eventing.FrameworkEventSource:31:Dequeue {\"workID\":$3}"; }
