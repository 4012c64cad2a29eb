// A service with controllers and one planted fault for each route. It calls itself at DOWN, or at its own address.
using System.Diagnostics;
using System.Threading.Channels;
using Microsoft.AspNetCore.Mvc;

var builder = WebApplication.CreateBuilder(args);
builder.Logging.AddFilter("Microsoft.AspNetCore", LogLevel.Warning).AddFilter("System", LogLevel.Warning);
builder.Services.AddControllers();
builder.Services.AddTransient<Signer>().AddHttpClient<Rates>().AddHttpMessageHandler<Signer>();
var app = builder.Build();
app.Use(async (context, next) => {
    Rates.Address ??= Environment.GetEnvironmentVariable("DOWN") ?? $"http://{context.Request.Host}";
    await next();
});
app.MapGet("/delay/{ms}", (int ms) => Task.Delay(ms));
app.MapControllers();
app.Run();

public class Signer : DelegatingHandler
{
    protected override async Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, CancellationToken token) =>
        await base.SendAsync(request, token);
}

public class Rates(HttpClient client)
{
    public static string? Address;

    public async Task<string> Fetch(int ms) => await client.GetStringAsync($"{Address}/delay/{ms}?key=hunter2");
}

[ApiController, Route("api/[action]")]
public class DeskController(Rates rates) : ControllerBase
{
    static readonly object ledger = new(), left = new(), right = new();
    static readonly SemaphoreSlim printer = new(1);
    static readonly Channel<int> silence = Channel.CreateUnbounded<int>();
    static readonly Barrier bothHold = new(2);
    static int turns;
    static object? kept;

    [HttpGet("{name}")]
    public async Task<object> Healthy(string name)
    {
        await Task.Yield();
        return new { name };
    }

    // Answers with the milliseconds that it ran, awaited, called and was blocked.
    public async Task<string> Mixed()
    {
        var watch = Stopwatch.StartNew();
        double Lap() { var ms = watch.Elapsed.TotalMilliseconds; watch.Restart(); return ms; }
        Spin(100);
        var ran = Lap();
        await Task.Delay(150);
        var awaited = Lap();
        await Task.WhenAll(rates.Fetch(200), rates.Fetch(200));
        var called = Lap();
        Thread.Sleep(120);
        return $"{ran} {awaited} {called} {Lap()}\n";
    }

    public Task<string> Call() => rates.Fetch(150);

    public string Block() => rates.Fetch(150).GetAwaiter().GetResult();

    // A fixed amount of work, for measuring what a recording costs.
    public double Work(int steps) => Enumerable.Range(0, steps).Sum(i => Math.Sqrt(i));

    public void Sleep() => Thread.Sleep(80);

    public async Task Compute()
    {
        await Task.Delay(1);
        await Task.Run(() => Spin(40));
    }

    public async Task Print()
    {
        await TakePrinter();
        await Task.Delay(30);
        printer.Release();
    }

    public void Book()
    {
        lock (ledger)
            Spin(15);
    }

    public void Validate()
    {
        for (int i = 0; i < 50; i++)
            try { throw new ArgumentException(); } catch (ArgumentException) { }
    }

    public void Litter() => kept = Enumerable.Range(0, 100_000).Select(i => new int[8]).ToList();

    public async Task Listen()
    {
        Console.WriteLine("stuck");
        await silence.Reader.ReadAsync();
    }

    public void Transfer()
    {
        if (Interlocked.Increment(ref turns) % 2 == 0)
            lock (left) { MeetOther(); lock (right) { } }
        else
            Refund();
    }

    static void Refund()
    {
        lock (right) { MeetOther(); lock (left) { } }
    }

    static void MeetOther()
    {
        bothHold.SignalAndWait();
        Console.WriteLine("stuck");
    }

    static async Task TakePrinter() => await printer.WaitAsync();

    static void Spin(int ms)
    {
        var watch = Stopwatch.StartNew();
        for (double sum = 0; watch.ElapsedMilliseconds < ms || sum < 0;)
            for (int i = 0; i < 10_000; i++)
                sum += Math.Sqrt(i);
    }
}
