// `fault` chooses: 1 an endless loop, 2 with launches, 3 with printing, 4 runaway recursion,
// 5 a wild pointer, 6 a diverging solver, 7 failed allocations.
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
const int fault = 1;

int deeper(int n) { double own[4] = {n}; return deeper(n + 1) + own[0]; }

int main(void) {
  double u[64], w[64];
  for (int i = 0; i < 64; i++) u[i] = w[i] = i % 2;
  puts("begun");
  while (fault == 1) {}
  while (fault == 3) printf("%2000d\n", fault);
  if (fault == 4) printf("%d\n", deeper(0));
  if (fault == 5) *(double *)0x7ead0000beef0000 = 1;
  for (int step = 0; fault == 2 || (fault == 6 && step < 400); step++) {
    #pragma acc parallel loop
    for (int i = 1; i < 63; i++) w[i] = u[i] + 9 * (u[i - 1] - 2 * u[i] + u[i + 1]);
    #pragma acc parallel loop
    for (int i = 1; i < 63; i++) u[i] = w[i];
  }
  if (fault == 6) printf("%g\n", u[30] - u[32]);
  if (fault == 7) {
    int negative = -1, *kept = malloc(sizeof(int));
    *kept = 7;
    double *vast = calloc(1L << 50, 8), *wrong = malloc(negative), *far = acc_malloc(20L << 30);
    int *grown = realloc(kept, 1L << 50);
    printf("%d %d %d %d %d\n", !vast, !wrong, !far, !grown, *kept);
  }
  puts("ended");
}
