using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

sealed class Node
{
    public Node Next;
    public object Data;
}

// One thread's share of the heap.
sealed class Allocator
{
    readonly Settings settings;
    readonly Random random;
    readonly Node[] live;
    readonly object[] large = new object[16];
    readonly GCHandle[] pins = new GCHandle[128];

    public Allocator(Settings settings, int thread)
    {
        this.settings = settings;
        random = new Random(settings.Seed * 1000 + thread);
        live = new Node[Math.Max(1, settings.LiveMb * 1024 / settings.Threads)];
        for (int i = 0; i < live.Length; i++) live[i] = Chain();
    }

    // Allocates about 1 MiB.
    public void Step()
    {
        int dice = random.Next(100);
        if (dice < settings.LohPct) AllocateLarge();
#if NET5_0_OR_GREATER
        else if (dice < settings.LohPct + settings.PohPct) AllocatePinned();
#endif
        else AllocateSmall();
    }

    void AllocateLarge()
    {
        for (int i = 0; i < 4; i++) large[random.Next(large.Length)] = new byte[random.Next(90000, 434000)];
    }

#if NET5_0_OR_GREATER
    void AllocatePinned()
    {
        for (int i = 0; i < 16; i++)
            large[random.Next(large.Length)] = GC.AllocateArray<byte>(random.Next(1024, 130000), pinned: true);
    }
#endif

    void AllocateSmall()
    {
        for (int i = 0; i < 1024; i++)
        {
            Node chain = Chain();
            if (random.Next(100) < settings.SurvivePct) live[random.Next(live.Length)] = chain;
            if (settings.PinOneIn > 0 && random.Next(settings.PinOneIn) == 0) Pin(chain.Data);
        }
    }

    void Pin(object data)
    {
        int slot = random.Next(pins.Length);
        if (pins[slot].IsAllocated) pins[slot].Free();
        pins[slot] = GCHandle.Alloc(data, GCHandleType.Pinned);
    }

    // About 1 KiB in 16 objects.
    [MethodImpl(MethodImplOptions.NoInlining)]
    Node Chain()
    {
        Node head = null;
        for (int i = 0; i < 8; i++) head = new Node { Next = head, Data = new byte[random.Next(8, 130)] };
        return head;
    }
}
