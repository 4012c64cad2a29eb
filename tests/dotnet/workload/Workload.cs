// A program to trace: it allocates, computes, throws and waits for locks as Settings.cs describes.
// At exit it prints the runtime's own GC counters, one "name<TAB>value" line each.
using System;
using System.Diagnostics;
using System.Globalization;
using System.Runtime;
using System.Runtime.CompilerServices;
using System.Threading;

sealed class ÜbungException : Exception
{
    public ÜbungException(string message, Exception inner) : base(message, inner) { }
}

static class Workload
{
    static readonly object gate = new object();
    static readonly object otherGate = new object();
    static Settings settings;
    static long sink;

    static void Main(string[] args)
    {
        settings = new Settings(args);
        if (settings.Events > 0) CustomEvents.Emit(settings.Events, settings.Seed);

        var threads = new Thread[settings.Threads];
        for (int i = 0; i < threads.Length; i++)
        {
            int index = i;
            threads[i] = Start(() => Work(index));
        }
        for (int i = 0; i < settings.ShortThreads; i++) Start(() => Throw(0)).Join();
        foreach (Thread thread in threads) thread.Join();

        if (settings.Crash) throw new InvalidOperationException("asked to crash");
        if (settings.Hang) Deadlock();
        if (settings.LastGc) GC.Collect(0);
        Thread.Sleep(settings.SettleMs);
        PrintCounters();
    }

    static Thread Start(ThreadStart work)
    {
        var thread = new Thread(work);
        thread.Start();
        return thread;
    }

    static void PrintCounters()
    {
        // CollectionCount(n) counts the GCs of generation n and older.
        for (int gen = 0; gen <= 2; gen++) Console.WriteLine("gen" + gen + "\t" + GC.CollectionCount(gen));
#if NET7_0_OR_GREATER
        double pause = GC.GetTotalPauseDuration().TotalMilliseconds;
        Console.WriteLine("pause_ms\t" + pause.ToString("F4", CultureInfo.InvariantCulture));
#endif
        Console.WriteLine("allocated\t" + GC.GetTotalAllocatedBytes(precise: false));
    }

    static void Work(int thread)
    {
        int steps = settings.AllocMb / settings.Threads;
        if (steps == 0) return;

        var allocator = new Allocator(settings, thread);
        for (int step = 1; step <= steps; step++)
        {
            allocator.Step();
            if (thread == 0 && IsDue(step, settings.InduceEvery)) Induce(step / settings.InduceEvery);
            if (thread == 0 && IsDue(step, settings.BgcEvery)) GC.Collect(2, GCCollectionMode.Forced, blocking: false);
            if (IsDue(step, settings.ThrowEvery)) Throw(step);
            if (IsDue(step, settings.LockEvery)) HoldLock();
            if (settings.SpinUs > 0) Spin(settings.SpinUs);
        }
    }

    static bool IsDue(int step, int every) => every > 0 && step % every == 0;

    static void Induce(int turn)
    {
        switch (turn % 6)
        {
            case 0: GC.Collect(0); break;
            case 1: GC.Collect(1); break;
            case 2: GC.Collect(); break;
            case 3: GC.Collect(2, GCCollectionMode.Forced, blocking: false); break;
            case 4:
                GCSettings.LargeObjectHeapCompactionMode = GCLargeObjectHeapCompactionMode.CompactOnce;
                GC.Collect(2, GCCollectionMode.Forced, blocking: true, compacting: true);
                break;
#if NET7_0_OR_GREATER
            case 5: GC.Collect(2, GCCollectionMode.Aggressive, blocking: true, compacting: true); break;
#endif
        }
    }

    // The type's name and the messages are awkward on purpose.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Throw(int step)
    {
        try
        {
            try { throw new InvalidOperationException("step " + step + "\ttab\nnewline \"quoted\" back\\slash"); }
            catch (InvalidOperationException e) when (step % 3 == 1) { throw new ÜbungException("größe 日本語 \U0001F600", e); }
            finally { sink++; }
        }
        catch (Exception) { sink++; }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void HoldLock()
    {
        lock (gate) Thread.Sleep(1);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Spin(long microseconds)
    {
        long end = Stopwatch.GetTimestamp() + microseconds * Stopwatch.Frequency / 1000000;
        while (Stopwatch.GetTimestamp() < end) sink += Fibonacci(18);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Fibonacci(int n) => n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2);

    static void Deadlock()
    {
        var bothHoldOne = new Barrier(2);
        Start(() => TakeBothLocks(otherGate, gate, bothHoldOne));
        TakeBothLocks(gate, otherGate, bothHoldOne);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void TakeBothLocks(object first, object second, Barrier bothHoldOne)
    {
        lock (first)
        {
            bothHoldOne.SignalAndWait();
            lock (second) sink++;
        }
    }
}
