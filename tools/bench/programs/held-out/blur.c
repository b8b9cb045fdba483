// Stands in natively for blur.cu.
#include <stdio.h>
#include <stdlib.h>
const int n = 0, nsteps = 0;
int main(void) {
  unsigned char *in = malloc(n * n), *out = malloc(n * n);
  for (int row = 0; row < n; row++)
    for (int col = 0; col < n; col++) in[row * n + col] = (row / 50 + col / 50) % 2 ? 240 : (row + 3 * col) % 64;
  for (int step = 0; step < nsteps; step++) {
    for (int row = 0; row < n; row++)
      for (int col = 0; col < n; col++) {
        int sum = 0, count = 0;
        for (int y = row - 1; y <= row + 1; y++)
          for (int x = col - 1; x <= col + 1; x++)
            if (y >= 0 && y < n && x >= 0 && x < n) sum += in[y * n + x], count++;
        out[row * n + col] = (sum + count / 2) / count;
      }
    unsigned char *was = in;
    in = out;
    out = was;
  }
  double squares = 0;
  for (int i = 0; i < n * n; i++) squares += in[i] * in[i];
  printf("%.0f\n", squares);
}
