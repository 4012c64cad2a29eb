// Stands in for the benchmarks of a Mono stress suite. Its argument says how it ends.
using System;
using System.Threading;

static class Stress
{
    static void Main(string[] args)
    {
        switch (args[0])
        {
            case "allocate":
                long bytes = 0;
                for (int i = 0; i < 1000; i++) bytes += new byte[1000 + i].Length;
                Console.WriteLine("allocated " + bytes);
                break;
            case "throw":
                throw new InvalidOperationException("asked to fail");
            case "exhaust":
                var kept = new byte[1000][];
                for (int i = 0; i < kept.Length; i++) kept[i] = new byte[16 << 20];
                break;
            case "hang":
                WaitForEver();
                break;
        }
    }

    static void WaitForEver()
    {
        new ManualResetEvent(false).WaitOne();
        Console.WriteLine("woken");
    }
}
