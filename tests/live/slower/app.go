// second makes as many passes as PASSES says. The compiler inlines both steps.
package main

import (
	"os"
	"strconv"
)

func first(sum int) int {
	for i := 0; i < 100000; i++ {
		sum = sum*31 + i
	}
	return sum
}

func second(sum, passes int) int {
	for i := 0; i < 100000*passes; i++ {
		sum = (sum ^ i) * 33
	}
	return sum
}

func main() {
	passes, _ := strconv.Atoi(os.Getenv("PASSES"))
	sum := 1
	for i := 0; i < 1000; i++ {
		sum = second(first(sum), passes)
	}
	println(sum)
}
