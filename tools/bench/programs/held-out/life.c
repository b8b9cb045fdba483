// The Game of Life on a torus, with a border of ghost cells.
#include <stdio.h>
#include <stdlib.h>
const int n = 0, nsteps = 0;
#define IDX(i, j) ((i) * (n + 2) + (j))

int main(void) {
  int size = (n + 2) * (n + 2);
  int *grid = (int *)calloc(size, sizeof(int));
  int *next = (int *)calloc(size, sizeof(int));
  unsigned int seed = 1985;
  for (int i = 1; i <= n; i++) {
    for (int j = 1; j <= n; j++) {
      seed = seed * 1664525u + 1013904223u;
      grid[IDX(i, j)] = seed >> 31;
    }
  }

#pragma acc data copy(grid[0:size]) create(next[0:size])
  for (int step = 0; step < nsteps; step++) {
#pragma acc parallel loop
    for (int i = 1; i <= n; i++) {
      grid[IDX(i, 0)] = grid[IDX(i, n)];
      grid[IDX(i, n + 1)] = grid[IDX(i, 1)];
    }
#pragma acc parallel loop
    for (int j = 0; j <= n + 1; j++) {
      grid[IDX(0, j)] = grid[IDX(n, j)];
      grid[IDX(n + 1, j)] = grid[IDX(1, j)];
    }
#pragma acc parallel loop collapse(2)
    for (int i = 1; i <= n; i++) {
      for (int j = 1; j <= n; j++) {
        int neighbours = grid[IDX(i - 1, j - 1)] + grid[IDX(i - 1, j)] + grid[IDX(i - 1, j + 1)]
                       + grid[IDX(i, j - 1)] + grid[IDX(i, j + 1)]
                       + grid[IDX(i + 1, j - 1)] + grid[IDX(i + 1, j)] + grid[IDX(i + 1, j + 1)];
        if (neighbours == 3 || (neighbours == 2 && grid[IDX(i, j)] == 1))
          next[IDX(i, j)] = 1;
        else
          next[IDX(i, j)] = 0;
      }
    }
#pragma acc parallel loop collapse(2)
    for (int i = 1; i <= n; i++)
      for (int j = 1; j <= n; j++)
        grid[IDX(i, j)] = next[IDX(i, j)];
  }

  int alive = 0;
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= n; j++)
      alive += grid[IDX(i, j)];
  printf("%d\n", alive);
  free(grid);
  free(next);
  return 0;
}
