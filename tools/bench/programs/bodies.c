// Every body pulls on every other, in a plane.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
const int n = 0, nsteps = 0;
typedef struct { double x, y, vx, vy; } Body;
int main(void) {
  Body *b = calloc(n, sizeof(Body));
  for (int i = 0; i < n; i++) b[i].x = i % 37, b[i].y = i / 37;
#pragma acc data copy(b[0:n])
  for (int step = 0; step < nsteps; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
      double ax = 0, ay = 0;
      for (int j = 0; j < n; j++) {
        double dx = b[j].x - b[i].x, dy = b[j].y - b[i].y, squared = dx * dx + dy * dy + 1;
        double pull = 1 / (squared * sqrt(squared));
        ax += dx * pull;
        ay += dy * pull;
      }
      b[i].vx += 1e-3 * ax;
      b[i].vy += 1e-3 * ay;
    }
#pragma acc parallel loop
    for (int i = 0; i < n; i++) b[i].x += 1e-3 * b[i].vx, b[i].y += 1e-3 * b[i].vy;
  }
  printf("%.16e\n", b[0].vx);
}
