// Benchmarks for the real BenchmarkDotNet to run: two that work and one that throws.
// WORK in the environment multiplies the work of Text.Join, to make a regression.
using BenchmarkDotNet.Attributes;
using BenchmarkDotNet.Running;

namespace Demo;

[MemoryDiagnoser]
public class Text
{
    private static readonly int Work = int.Parse(Environment.GetEnvironmentVariable("WORK") ?? "1");

    [Benchmark]
    [Arguments(10)]
    [Arguments(1000)]
    public string Join(int words) => string.Join(' ', Enumerable.Repeat("word", words * Work));

    [Benchmark]
    public string Load() => File.ReadAllText("/words.txt");
}

public static class Program
{
    public static void Main(string[] args) => BenchmarkRunner.Run<Text>(args: args);
}
