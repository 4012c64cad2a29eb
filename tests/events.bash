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
