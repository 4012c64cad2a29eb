// Reads a trace with Microsoft's TraceEvent, the peer in the live tests and the benchmark.
//
// usage: trace-event REPORT FILE
//   text      every event, with its payload, as a line of text
//   json      every event whose layout TraceEvent knows, as a line of JSON
//   gc        the number of GCs, in all and of each generation
//   methods   the name of each method that was compiled
//   hot       for each method, the CPU samples in which it is the innermost frame
using System.Text.Json;
using Microsoft.Diagnostics.Tracing;
using Microsoft.Diagnostics.Tracing.Analysis;
using Microsoft.Diagnostics.Tracing.Etlx;
using Microsoft.Diagnostics.Tracing.EventPipe;
using Microsoft.Diagnostics.Tracing.Parsers.Clr;
using TraceLog = Microsoft.Diagnostics.Tracing.Etlx.TraceLog;

var reports = new Dictionary<string, Action<string, TextWriter>>
{
    ["text"] = Text, ["json"] = Json, ["gc"] = Gc, ["methods"] = Methods, ["hot"] = Hot,
};
if (args.Length != 2 || !reports.TryGetValue(args[0], out var report))
{
    Console.Error.WriteLine($"usage: trace-event {string.Join('|', reports.Keys)} FILE");
    return 2;
}
using var stdout = new StreamWriter(Console.OpenStandardOutput(), bufferSize: 1 << 16);
report(args[1], stdout);
return 0;

static void ForEachEvent(string path, Action<TraceEvent> action)
{
    using var source = new EventPipeEventSource(path);
    source.Clr.All += _ => { };
    source.Dynamic.All += _ => { };
    new ClrRundownTraceEventParser(source).All += _ => { };
    new SampleProfilerTraceEventParser(source).All += _ => { };
    source.AllEvents += action;
    source.Process();
}

static void Text(string path, TextWriter output) => ForEachEvent(path, e =>
{
    output.Write($"{e.TimeStampRelativeMSec:F6}\t{e.ProcessID}\t{e.ThreadID}\t");
    output.Write($"{e.ProviderName}\t{e.EventName}\t{(int)e.ID}\t{e.Version}\t");
    string[] names = e.PayloadNames;
    for (int i = 0; i < names.Length; i++)
    {
        output.Write(names[i]);
        output.Write('=');
        output.Write(e.PayloadValue(i));
        output.Write(' ');
    }
    output.WriteLine();
});

// Every value is a string, so that a reader's doubles cannot round it.
static void Json(string path, TextWriter output) => ForEachEvent(path, e =>
{
    var payload = new Dictionary<string, string>();
    for (int i = 0; i < e.PayloadNames.Length; i++)
        payload[e.PayloadNames[i]] = e.PayloadValue(i) switch
        {
            Enum number => number.ToString("D"),
            DateTime time => time.ToUniversalTime().ToString("o"),
            bool flag => flag ? "true" : "false",
            Array items => $"[{string.Join(',', items.Cast<object>())}]",
            var other => other?.ToString(),
        };
    output.WriteLine(JsonSerializer.Serialize(new
    {
        time_ms = e.TimeStampRelativeMSec, tid = e.ThreadID, provider = e.ProviderName, id = (int)e.ID, payload,
    }));
});

static TraceLoadedDotNetRuntime Analyse(string path)
{
    using var source = new EventPipeEventSource(path);
    source.NeedLoadedDotNetRuntimes();
    source.Process();
    return source.Processes().Select(process => process.LoadedDotNetRuntime()).Single(runtime => runtime != null);
}

static void Gc(string path, TextWriter output)
{
    var gcs = Analyse(path).GC.GCs.Where(gc => gc.IsComplete).ToList();
    var counts = Enumerable.Range(0, 3).Select(generation => gcs.Count(gc => gc.Generation == generation));
    output.WriteLine($"{gcs.Count}\t{string.Join('\t', counts)}");
}

static void Methods(string path, TextWriter output)
{
    foreach (var method in Analyse(path).JIT.Methods)
        output.WriteLine(method.MethodName);
}

static void Hot(string path, TextWriter output)
{
    using var log = new TraceLog(TraceLog.CreateFromEventPipeDataFile(path, path + ".etlx"));
    var leaves = log.Events
        .Where(e => e.ProviderName == SampleProfilerTraceEventParser.ProviderName)
        .Select(e => e.CallStack()?.CodeAddress.FullMethodName)
        .Where(name => !string.IsNullOrEmpty(name));
    foreach (var (name, count) in leaves.CountBy(name => name).OrderByDescending(pair => pair.Value))
        output.WriteLine($"{name}\t{count}");
}
