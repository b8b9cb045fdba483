// A stencil on arrays kept as tables of rows.
#include <stdio.h>
#include <stdlib.h>
const int n = 0, nsteps = 0;
double **grid(void) {
  double **rows = malloc(sizeof(double *) * n);
  for (int j = 0; j < n; j++) {
    rows[j] = malloc(sizeof(double) * n);
    for (int i = 0; i < n; i++) rows[j][i] = j == 0 ? 5 : 1;
  }
  return rows;
}
int main(void) {
  double **u = grid(), **w = grid();
#pragma acc data copy(u[0:n][0:n], w[0:n][0:n])
  for (int step = 0; step < nsteps; step++) {
#pragma acc parallel loop
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < n - 1; i++) w[j][i] = 0.25 * (u[j][i - 1] + u[j][i + 1] + u[j - 1][i] + u[j + 1][i]);
#pragma acc parallel loop
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < n - 1; i++) u[j][i] = w[j][i];
  }
  printf("%.16e\n", u[2][n / 2 - 1]);
}
