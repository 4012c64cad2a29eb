/** Computes, allocates and waits, each in a method of its own. */
public class Waits {
    static volatile Object kept;

    static long compute() {
        long sum = 0;
        for (long end = System.nanoTime() + 300_000_000L; System.nanoTime() < end;)
            for (int i = 0; i < 1_000_000; i++)
                sum = sum * 31 + i;
        return sum;
    }

    static void allocate() {
        for (int i = 0; i < 20_000; i++)
            kept = new long[1000];
    }

    static void rest() throws InterruptedException {
        Thread.sleep(100);
    }

    public static void main(String[] args) throws InterruptedException {
        kept = compute();
        allocate();
        rest();
    }
}
