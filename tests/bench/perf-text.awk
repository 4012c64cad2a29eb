# usage: mawk -v megabytes=N [-v flat=1] -f perf-text.awk
# Prints what `perf script` would for a .NET server: threads that wander over a call tree of
# runtime, managed and kernel code. With flat=1, each sample is one line, as without `perf record -g`.

function random(limit) {
	seed = seed * 16807 % 2147483647
	return seed % limit
}

# Low numbers come more often, as a few paths are hot.
function skewed(limit) {
	return random(random(random(limit) + 1) + 1)
}

function add_function(address, symbol, module) {
	line[functions++] = sprintf("%16s %s+0x%x (%s)", address, symbol, random(900), module)
}

function make_functions(i, name) {
	for (i = 0; i < 3000; i++) {
		name = verbs[i % 7 + 1] nouns[i % 11 + 1] i
		if (i % 3 == 0)
			add_function(sprintf("7f31%08x", i * 4096),
				"instance void [Shop] Shop.Cart::" name "(int32,string)[Optimized]",
				"/tmp/perf-4100.map")
		else if (i % 3 == 1)
			add_function(sprintf("%x", 90000 + i * 64), "WKS::gc_heap::" name,
				"/usr/share/dotnet/libcoreclr.so")
		else
			add_function(sprintf("ffffffff81%06x", i * 256), tolower(name), "[kernel.kallsyms]")
	}
}

# Each stack extends an earlier one by a frame.
function make_stacks(count, i, parent) {
	stack[0] = "\t           271ca __libc_start_main+0x7a (/usr/lib/libc.so.6)\n"
	for (i = 1; i < count; i++) {
		parent = i < 12 ? i - 1 : 11 + random(i - 11)
		stack[i] = "\t" line[random(functions)] "\n" stack[parent]
	}
}

BEGIN {
	seed = 1
	split("Read Write Mark Plan Parse Find Update", verbs)
	split("Object Buffer Region Order Header Page Lock Queue Token Entry Range", nouns)
	split("dotnet|.NET TP Worker|.NET TP Worker|.NET Server GC|.NET BGC", comms, "|")
	make_functions()
	make_stacks(10000)
	for (time = 5000; size < megabytes * 1e6; time += 0.000251) {
		thread = random(20)
		text = sprintf(flat ? "%16s" : "%s", comms[thread % 5 + 1])
		text = text sprintf(" %5d [%03d] %12.6f: %10d cycles: ", 4100 + thread, thread % 8, time,
			700000 + random(90000))
		text = text (flat ? " " line[skewed(functions)] : "\n" stack[skewed(10000)])
		print text
		size += length(text) + 1
	}
}
