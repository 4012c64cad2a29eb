load ../helpers
load ../events

# sample TIME THREAD STACK
sample() { echo "$1 $2 sampler:0:ThreadSample {\"Type\":2} $3"; }

# code TIME THREAD EVENT START NAME [SIGNATURE] tells of a method of 0x100 bytes.
code() { echo "$1 $2 $3 $(method 1 "$4" 0x100 0x8 App "$5" "${6:-}")"; }

module() { echo "$1 1 $2 $(fields ModuleID=1 ModuleILPath="$3")"; }

# universal TIME PID EVENT FIELD...
universal() { echo "$1 $2/0 Universal.System:0:$3 $(fields "${@:4}")"; }

symbolize() {
	events "$(cat)" >events.tsv
	run --separate-stderr stack-symbolize "$@" events.tsv
}

@test "stack-symbolize names frames from loads before a sample and the rundown after it" {
	symbolize < <(code 1 1 143 0x2000 Leaf; sample 1500 3 '0x1000;0x1100;0x20ff'
		code 2000 1 rundown:144:x 0x1000 Main; module 2000 rundown:154:x /app/App.dll
		echo '2000 1 Microsoft-DotNETCore-EventPipe:1:ProcessInfo {"CommandLine":"/bin/app~/a/b"}')
	assert_table 'time_s|pid|tid|cpu|comm|event|period|stack|modules|detail|state|traits' \
		'1.500000000|7|3||app|ThreadSample|1000000|App.Main;0x1100;App.Leaf|/app/App.dll;;/app/App.dll|managed|running|period=ns'
	assert_equal "${stderr:-}" ''
}

@test "stack-symbolize gives each compilation of a method the same name" {
	symbolize < <(code 1 1 143 0x1000 Hot; code 2 1 143 0x5000 Hot; sample 3 1 0x1010; sample 4 1 0x5010)
	assert_cells stack App.Hot App.Hot
}

@test "stack-symbolize names a reused address by the time of the sample" {
	symbolize < <(sample 1 1 0x1090; code 2 1 144 0x1000 First; code 3 1 143 0x1080 Second
		sample 4 1 0x1090; code 5 1 144 0x1080 Second; code 6 1 143 0x1000 Third; sample 7 1 0x1090
		code 8 1 rundown:144:x 0x1000 Third)
	assert_cells stack App.First App.Second App.Third
}

@test "stack-symbolize follows a module ID that is used again" {
	symbolize < <(module 1 152 a.dll; code 2 1 143 0x1000 A; module 3 152 b.dll; code 4 1 143 0x2000 B
		sample 5 1 '0x1000;0x2000')
	assert_cells modules 'a.dll;b.dll'
}

@test "stack-symbolize keeps processes apart, and chooses among them" {
	symbolize < <(code 1 7/1 143 0x1000 Seven; code 2 8/1 143 0x1000 Eight; sample 3 7/1 0x1000
		sample 4 8/1 0x1000)
	assert_cells stack App.Seven App.Eight
	run -0 stack-symbolize --pid 8 events.tsv
	assert_cells stack App.Eight
	run -0 stack-symbolize --to 3 events.tsv
	assert_cells stack App.Seven
}

@test "stack-symbolize weighs allocations by their bytes, and tells their type and an exception's" {
	symbolize < <(echo "1 1 10 $(fields AllocationAmount64=102400 TypeName=Node) 0x1"
		echo "2 1 303 $(fields TypeName=Small ObjectSize=24) 0x1"
		echo "3 1 303 $(fields TypeName=Huge ObjectSize=90000000) 0x1"
		echo "4 1 80 $(fields ExceptionType=Oops) 0x1"; echo '5 1 81 {}')
	assert_cells 'period detail' '102400|Node' '102412|Small' '90000000|Huge' '1|Oops' '1|'
}

@test "stack-symbolize --event takes other events that have a stack" {
	symbolize --event Trigger < <(sample 1 1 0x1; echo '2 1 runtime:35:GCTriggered {} 0x2'
		echo '3 1 runtime:35:GCTriggered {}')
	assert_cells 'event stack' 'GCTriggered|0x2'
}

@test "stack-symbolize --signatures tells overloads apart, and a semicolon cannot split a frame" {
	symbolize --signatures < <(code 1 1 143 0x1000 'A;B' 'fnptr~void(int)~~(int32,fnptr~void())'
		sample 2 1 0x1000)
	assert_cells stack 'App.A:B(int32,fnptr void())'
}

@test "stack-symbolize names Universal samples from their mappings and symbols" {
	symbolize < <(universal 0 7 ExistingProcess Name=spin
		universal 0 7 ProcessMapping Id=4 StartAddress=4096 EndAddress=8191 FileName=/bin/spin
		universal 0 7 ProcessSymbol MappingId=4 StartAddress=4096 EndAddress=4111 Name=main
		universal 0 7 ProcessSymbol MappingId=4 StartAddress=4096 EndAddress=4111 Name=alias
		universal 0 7 ProcessSymbol MappingId=4 StartAddress=0 EndAddress=99999 Name=hidden
		echo '1 7/7 Universal.Events:1:cpu {"Value":3} 0x100f;0x1010;0x9000'
		universal 2 7 ProcessCreate Name=next
		universal 2 7 ProcessMapping Id=5 StartAddress=4096 EndAddress=8191 FileName=/bin/next
		echo '3 7/7 Universal.Events:1:cpu {"Value":1} 0x100f')
	assert_cells 'comm event period stack modules' \
		'spin|cpu|3|main;0x1010;0x9000|/bin/spin;/bin/spin;' 'next|cpu|1|0x100f|/bin/next'
}

@test "stack-symbolize spells a Universal symbol of managed code like any other method" {
	symbolize < <(universal 0 7 ProcessMapping Id=1 StartAddress=4096 EndAddress=8191 FileName=jit
		universal 0 7 ProcessSymbol MappingId=1 StartAddress=4096 EndAddress=4111 \
			'Name=valuetype~[Lib]Lib.Id[]~[Shop]~Shop.Cart::Add(int32)[QuickJitted]'
		echo '1 7/7 Universal.Events:1:cpu {"Value":1} 0x1000')
	assert_cells 'stack modules' 'Shop.Cart.Add|Shop'
}

@test "stack-symbolize says why frames have no name when there is no rundown" {
	symbolize < <(code 1 1 143 0x1000 Main; sample 2 1 '0x1000;0x7000')
	assert_success
	assert_stderr_has '1 of 2 frames have no name, as the trace has no rundown'
}

@test "stack-symbolize warns of a trace without samples" {
	symbolize < <(code 1 1 143 0x1000 Main)
	assert_success
	assert_stderr_has 'no samples; record them'
}

@test "stack-symbolize blames its options, not the trace, when they leave no samples" {
	symbolize --event Absent < <(sample 1 1 0x1000)
	assert_stderr_has 'no samples match the options'
}

@test "stack-symbolize asks for --stacks" {
	pipeline "nettrace-to-tsv '$SAMPLES/profile.nettrace.zst' | stack-symbolize"
	assert_trouble 'use nettrace-to-tsv --stacks'
}

@test "stack-symbolize fails if it has nowhere to spool" {
	events "$(sample 1 1 0x1)" >in.tsv
	TMPDIR=/absent run --separate-stderr stack-symbolize in.tsv
	assert_trouble /absent
}

@test "stack-symbolize names every frame of a recorded trace, with or without --only cpu" {
	nettrace-to-tsv --stacks "$SAMPLES/profile.nettrace.zst" | stack-symbolize >samples.tsv
	nettrace-to-tsv --only cpu "$SAMPLES/profile.nettrace.zst" | stack-symbolize | cmp - samples.tsv
	run -0 tsv-where --columns stack samples.tsv
	assert_output --partial 'Workload.Work;Workload.Spin;Workload.Fibonacci'
	refute_output --partial 0x
}

@test "stack-symbolize weighs LockWait by each thread's wait, with the stack of its start" {
	symbolize --event LockWait < <(code 1 1 143 0x1000 Long; code 1 1 143 0x2000 Short
		printf '%s\n' '10 1 81 {"LockID":"0xa0"} 0x1000' '11 2 81 {} 0x2000' '12.5 2 91 {}' \
			'13 2 91 {}' '260 1 91 {}' '300 3 81 {} 0x1000')
	assert_cells 'period stack detail state traits' '1500000|App.Short||waiting|period=ns' \
		'250000000|App.Long|0xa0|waiting|period=ns'
	assert_stderr_has 'no end in the trace: 1'
}

@test "stack-symbolize tells native work from waiting" {
	outside() { echo "$1 1 sampler:0:ThreadSample {\"Type\":1} $2"; }
	symbolize --event ThreadSample < <(code 1 1 143 0x1000 ReadPixels; code 1 1 143 0x2000 WaitForJob
		echo "1 1 143 $(method 1 0x3000 0x100 8 Interop+Sys Read)"
		echo "1 1 143 $(method 1 0x4000 0x100 8 System.Threading.Thread Join)"
		outside 2 0x1000; outside 3 0x2000; outside 4 0x3000; outside 5 0x4000; sample 6 1 0x2000
		echo '7 1 81 {}'; outside 8 0x1000; echo '9 1 91 {}'; outside 10 0x1000)
	assert_cells state running waiting waiting waiting running waiting running
}

@test "stack-symbolize warns of stacks that end at the runtime's limit" {
	symbolize < <(code 1 1 143 0x1000 Down; sample 2 1 "$(printf '0x1000;%.0s' {1..99})0x1000")
	assert_stderr_has '1 stack has 100 frames'
	symbolize < <(code 1 1 143 0x1000 Down; sample 2 1 "$(printf '0x1000;%.0s' {1..98})0x1000")
	assert_equal "$stderr" ''
}

@test "stack-symbolize names the caller of a native stub that has no name to tell work from waiting" {
	symbolize < <(code 1 1 143 0x1000 Deflate; echo "1 1 143 $(method 1 0x2000 0x100 8 System.Net.Engine EventLoop)"
		printf '2 %s sampler:0:ThreadSample {"Type":1} %s\n' 1 '0x1000;0x9000' 2 '0x2000;0x9000' 3 '0x1000;0x9000;0x9100')
	assert_cells state running waiting waiting
}

@test "stack-symbolize weighs a late sample by the time since the sampler last came by" {
	symbolize < <(sample 10 1 0x1; sample 10.1 2 0x1; sample 22 1 0x1; sample 22.1 2 0x1; sample 23 1 0x1
		sample 23.1 3 0x1)
	assert_cells 'tid period' '1|1000000' '2|1000000' '1|12000000' '2|12000000' '1|1000000' '3|1000000'
}

@test "stack-symbolize gives an await to the innermost async method, under those that await it" {
	symbolize --event AwaitWait < <(named 0x1000 'Job+<Run>d__0' MoveNext; named 0x2000 'Job+<Load>d__1`1[A+<B>d]' MoveNext
		named 0x3000 System.Runtime.CompilerServices.TaskAwaiter OutputWaitEtwEvents
		await_begin 10 1 5 6 '0x1000;0x2000;0x3000'; await_begin 10.5 1 6 7 '0x1000;0x3000'
		await_end 40 2 5; await_begin 45 2 8 6 '0x2000;0x3000'; await_end 65 1 8; await_end 70 1 6)
	assert_cells 'period stack state traits' '30000000|Job.Run;Job.Load|waiting|period=ns' \
		'20000000|Job.Run;Job.Load|waiting|period=ns'
}

@test "stack-symbolize gives an await that logs nothing to the await outside it, and one without an end the rest" {
	symbolize --event AwaitWait < <(named 0x1000 'Job+<Run>d__0' MoveNext; named 0x2000 'Job+<Load>d__1' MoveNext
		await_begin 10 1 5 6 0x2000; await_begin 10 1 6 7 0x1000; await_end 11 1 5; await_end 70 2 6
		await_begin 899 2 9 7 0x1000)
	assert_cells 'period stack' '1000000|Job.Run;Job.Load' '59000000|Job.Run' '100000000|Job.Run'
}

@test "stack-symbolize counts a blocking wait once, and not that of an idle thread" {
	symbolize --event 'Wait$' < <(named 0x1000 App Sync; named 0x2000 System.Threading.TimerQueue TimerThread
		task_event 10 1 10:TaskWaitBegin "TaskID=5 Behavior=1" 0x1000; echo '11 1 301 {} 0x1000'
		echo '12 2 301 {} 0x2000'; echo '13 2 302 {}'; echo '14 1 302 {}'; await_end 30 1 5
		printf '%s\n' '40 1 81 {} 0x1000' '41 1 301 {} 0x1000' '42 1 302 {}' '43 1 91 {}'
		enqueue 50 1 9 0x1000; dequeue 57 2 9)
	assert_cells 'event period stack' 'BlockingWait|20000000|App.Sync' 'LockWait|3000000|App.Sync' \
		'QueueWait|7000000|App.Sync'
}
