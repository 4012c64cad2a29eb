#include "common/stats/student.h"

#include <math.h>

enum { HALVINGS = 50 };

/* With t = sqrt(freedom) tan(angle), the distribution is a finite series in the angle's cosine. */
static double p_of_angle(double angle, size_t freedom)
{
	double cosine = cos(angle), term = freedom % 2 ? cosine : 1, sum = 0;

	for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
		sum += term;
		term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
	}
	sum *= sin(angle);
	return fmax(1 - (freedom % 2 ? (angle + sum) / M_PI_2 : sum), 0);
}

double student_p(double t, size_t freedom)
{
	return p_of_angle(atan(fabs(t) / sqrt((double)freedom)), freedom);
}

double student_quantile(double p, size_t freedom)
{
	double low = 0, high = M_PI_2;

	for (int i = 0; i < HALVINGS; i++) {
		double middle = (low + high) / 2;

		*(p_of_angle(middle, freedom) > p ? &low : &high) = middle;
	}
	return sqrt((double)freedom) * tan(low);
}
