// A transpose through a padded tile in shared memory. Each thread moves four elements.
#include <stdio.h>
#include <stdlib.h>
const int n = 0, nsteps = 0;
#define TILE 32
#define ROWS 8

__global__ void transpose(float *out, const float *in, int size) {
  __shared__ float tile[TILE][TILE + 1];
  int x = blockIdx.x * TILE + threadIdx.x;
  int y = blockIdx.y * TILE + threadIdx.y;
  for (int j = 0; j < TILE; j += ROWS)
    if (x < size && y + j < size) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * size + x];
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x;
  y = blockIdx.x * TILE + threadIdx.y;
  for (int j = 0; j < TILE; j += ROWS)
    if (x < size && y + j < size) out[(y + j) * size + x] = tile[threadIdx.x][threadIdx.y + j];
}

int main(void) {
  size_t bytes = n * n * sizeof(float);
  float *h_a = (float *)malloc(bytes), *d_a, *d_b;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) h_a[i * n + j] = i % 13 + 0.5f * (j % 7);
  cudaMalloc(&d_a, bytes);
  cudaMalloc(&d_b, bytes);
  cudaMemcpy(d_a, h_a, bytes, cudaMemcpyHostToDevice);

  dim3 block(TILE, ROWS);
  dim3 grid((n + TILE - 1) / TILE, (n + TILE - 1) / TILE);
  for (int step = 0; step < nsteps; step++) {
    transpose<<<grid, block>>>(d_b, d_a, n);
    float *tmp = d_a;
    d_a = d_b;
    d_b = tmp;
  }
  cudaMemcpy(h_a, d_a, bytes, cudaMemcpyDeviceToHost);

  double check = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) check += h_a[i * n + j] * (j % 13);
  printf("%.1f\n", check);
  cudaFree(d_a);
  cudaFree(d_b);
  free(h_a);
  return 0;
}
