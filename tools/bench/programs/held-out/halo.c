// Stands in natively for halo.cu.
#include <stdio.h>
#include <stdlib.h>
const int n = 0, nsteps = 0;
int main(void) {
  float *u = malloc(sizeof(float) * n * n), *w = malloc(sizeof(float) * n * n);
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) u[j * n + i] = w[j * n + i] = j == 0 ? 100.0f : 20.0f + (i + 2 * j) % 9;
  for (int step = 0; step < nsteps; step++) {
    for (int j = 1; j < n - 1; j++)
      for (int at = j * n + 1; at < j * n + n - 1; at++)
        w[at] = u[at] + 0.125f * (u[at - 1] + u[at + 1] + u[at - n] + u[at + n] - 4.0f * u[at]);
    float *was = u;
    u = w;
    w = was;
  }
  double squares = 0;
  for (int i = 0; i < n * n; i++) squares += (u[i] - 24.0) * (u[i] - 24.0);
  printf("%.8e\n", squares);
}
