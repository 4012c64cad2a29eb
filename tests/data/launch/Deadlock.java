import java.util.concurrent.Phaser;

// Two threads that each hold the lock which the other wants.
public class Deadlock {
    static final Phaser bothHoldOne = new Phaser(2);

    public static void main(String[] args) {
        Object left = new Object(), right = new Object();
        new Thread(() -> takeBothLocks(left, right)).start();
        takeBothLocks(right, left);
    }

    static void takeBothLocks(Object first, Object second) {
        synchronized (first) {
            bothHoldOne.arriveAndAwaitAdvance();
            synchronized (second) {
                System.out.println("no deadlock");
            }
        }
    }
}
