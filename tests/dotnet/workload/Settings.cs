using System;
using System.Collections.Generic;
using System.Globalization;

// The workload's arguments, each given as name=number. A step allocates about 1 MiB, and each
// name that ends in _every counts steps. 0 turns a feature off.
sealed class Settings
{
    public readonly int Seed;
    public readonly int Threads;      // that allocate
    public readonly int AllocMb;      // in all, which is also the number of steps
    public readonly int LiveMb;       // kept reachable throughout
    public readonly int SurvivePct;   // of small objects that replace a live one
    public readonly int LohPct;       // of steps that allocate large objects
    public readonly int PohPct;       // of steps that allocate on the pinned heap
    public readonly int PinOneIn;     // small objects
    public readonly int InduceEvery;  // each kind of GC.Collect in turn
    public readonly int BgcEvery;     // a background GC
    public readonly int ThrowEvery;
    public readonly int LockEvery;    // holds a shared lock for 1 ms
    public readonly int SpinUs;       // of computation in each step
    public readonly int ShortThreads; // that throw once and end
    public readonly int Events;       // rounds of CustomEvents
    public readonly int SettleMs;     // a last wait, for a running background GC
    public readonly bool LastGc;      // end with a GC, so that printing the counters cannot cause one
    public readonly bool Hang;        // deadlock after the work
    public readonly bool Crash;       // die of an unhandled exception after the work

    readonly Dictionary<string, int> given = new Dictionary<string, int>();

    public Settings(string[] args)
    {
        foreach (string arg in args)
        {
            string[] pair = arg.Split('=');
            if (pair.Length != 2) throw new ArgumentException("not name=number: " + arg);
            given[pair[0]] = int.Parse(pair[1], CultureInfo.InvariantCulture);
        }
        Seed = Take("seed", 1);
        Threads = Take("threads", 1);
        AllocMb = Take("alloc_mb", 100);
        LiveMb = Take("live_mb", 10);
        SurvivePct = Take("survive_pct", 10);
        LohPct = Take("loh_pct");
        PohPct = Take("poh_pct");
        PinOneIn = Take("pin_one_in");
        InduceEvery = Take("induce_every");
        BgcEvery = Take("bgc_every");
        ThrowEvery = Take("throw_every");
        LockEvery = Take("lock_every");
        SpinUs = Take("spin_us");
        ShortThreads = Take("short_threads");
        Events = Take("events");
        SettleMs = Take("settle_ms", 300);
        LastGc = Take("last_gc") != 0;
        Hang = Take("hang") != 0;
        Crash = Take("crash") != 0;
        if (given.Count > 0) throw new ArgumentException("unknown: " + string.Join(" ", given.Keys));
    }

    int Take(string name, int fallback = 0) => given.Remove(name, out int value) ? value : fallback;
}
