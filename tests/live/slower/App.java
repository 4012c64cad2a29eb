// second makes as many passes as PASSES says.
class App {
	static int first(int sum) {
		for (int i = 0; i < 100000; i++)
			sum = sum * 31 + i;
		return sum;
	}

	static int second(int sum, int passes) {
		for (int i = 0; i < 100000 * passes; i++)
			sum = (sum ^ i) * 33;
		return sum;
	}

	public static void main(String[] args) {
		int passes = Integer.parseInt(System.getenv("PASSES")), sum = 1;
		for (int i = 0; i < 1500; i++)
			sum = second(first(sum), passes);
		System.out.println(sum);
	}
}
