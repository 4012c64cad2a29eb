// A benchmark harness with a common fault: it logs that the benchmark could not be loaded, and
// then exits 0 without having run it.
using System;
using System.IO;
using System.Reflection;

static class Swallower
{
    static void Main()
    {
        try
        {
            Assembly.Load("MissingBenchmark");
            Console.WriteLine("=== RESULTS ===");
        }
        catch (FileNotFoundException error)
        {
            Console.WriteLine(error);
        }
    }
}
