// second makes as many passes as PASSES says.
function first(sum) {
	for (let i = 0; i < 100000; i++) sum = (sum * 31 + i) & 0xffffff;
	return sum;
}

function second(sum, passes) {
	for (let i = 0; i < 100000 * passes; i++) sum = ((sum ^ i) * 33) & 0xffffff;
	return sum;
}

let sum = 1;
for (let i = 0; i < 500; i++) sum = second(first(sum), Number(process.env.PASSES));
console.log(sum);
