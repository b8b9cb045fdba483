// Stands in natively for transpose.cu, with the same tiles.
#include <stdio.h>
#include <stdlib.h>
const int n = 0, nsteps = 0;
int main(void) {
  float *a = malloc(sizeof(float) * n * n), *b = malloc(sizeof(float) * n * n);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i * n + j] = i % 13 + 0.5f * (j % 7);
  for (int step = 0; step < nsteps; step++) {
    for (int top = 0; top < n; top += 32)
      for (int left = 0; left < n; left += 32)
        for (int i = top; i < top + 32 && i < n; i++)
          for (int j = left; j < left + 32 && j < n; j++) b[i * n + j] = a[j * n + i];
    float *was = a;
    a = b;
    b = was;
  }
  double check = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) check += a[i * n + j] * (j % 13);
  printf("%.1f\n", check);
}
