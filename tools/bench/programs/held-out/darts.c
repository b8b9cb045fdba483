// Pi by Monte Carlo. Each player keeps a random number generator of its own.
#include <stdio.h>
#include <stdlib.h>
const int n = 0, nsteps = 0;
#define THROWS 20

#pragma acc routine seq
double uniform(unsigned int *state) {
  *state = *state * 1664525u + 1013904223u;
  return *state / 4294967296.0;
}

int main(void) {
  unsigned int *seeds = (unsigned int *)malloc(n * sizeof(unsigned int));
  for (int i = 0; i < n; i++) seeds[i] = 2654435761u * (i + 1);

  long hits = 0;
#pragma acc data copyin(seeds[0:n])
  for (int step = 0; step < nsteps; step++) {
#pragma acc parallel loop reduction(+:hits)
    for (int i = 0; i < n; i++) {
      unsigned int state = seeds[i];
      for (int k = 0; k < THROWS; k++) {
        double x = uniform(&state);
        double y = uniform(&state);
        if (x * x + y * y <= 1.0) hits++;
      }
      seeds[i] = state;
    }
  }

  // The error, in darts, shows a single wrong one.
  printf("%.6f\n", hits - 0.7853981633974483 * n * nsteps * THROWS);
  free(seeds);
  return 0;
}
