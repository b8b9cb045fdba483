// Diffusion on a plate. Each block loads its tile, with a halo, into shared memory.
#include <stdio.h>
#include <stdlib.h>
const int n = 0, nsteps = 0;
#define BLOCK 16

__global__ void diffuse(const float *u, float *unew, int nx, int ny, float alpha) {
  __shared__ float s[BLOCK + 2][BLOCK + 2];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  int tx = threadIdx.x + 1, ty = threadIdx.y + 1;
  int idx = j * nx + i;

  if (i < nx && j < ny) {
    s[ty][tx] = u[idx];
    if (threadIdx.x == 0 && i > 0) s[ty][0] = u[idx - 1];
    if (threadIdx.x == BLOCK - 1 && i < nx - 1) s[ty][BLOCK + 1] = u[idx + 1];
    if (threadIdx.y == 0 && j > 0) s[0][tx] = u[idx - nx];
    if (threadIdx.y == BLOCK - 1 && j < ny - 1) s[BLOCK + 1][tx] = u[idx + nx];
  }
  __syncthreads();

  if (i > 0 && i < nx - 1 && j > 0 && j < ny - 1)
    unew[idx] = s[ty][tx] + alpha * (s[ty][tx - 1] + s[ty][tx + 1] + s[ty - 1][tx] + s[ty + 1][tx] - 4.0f * s[ty][tx]);
}

int main(void) {
  size_t bytes = n * n * sizeof(float);
  float *h_u = (float *)malloc(bytes), *d_u, *d_unew;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) h_u[j * n + i] = j == 0 ? 100.0f : 20.0f + (i + 2 * j) % 9;
  cudaMalloc(&d_u, bytes);
  cudaMalloc(&d_unew, bytes);
  cudaMemcpy(d_u, h_u, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_unew, h_u, bytes, cudaMemcpyHostToDevice);

  dim3 block(BLOCK, BLOCK);
  dim3 grid((n + BLOCK - 1) / BLOCK, (n + BLOCK - 1) / BLOCK);
  for (int step = 0; step < nsteps; step++) {
    diffuse<<<grid, block>>>(d_u, d_unew, n, n, 0.125f);
    float *tmp = d_u;
    d_u = d_unew;
    d_unew = tmp;
  }
  cudaMemcpy(h_u, d_u, bytes, cudaMemcpyDeviceToHost);

  double squares = 0;
  for (int i = 0; i < n * n; i++) squares += (h_u[i] - 24.0) * (h_u[i] - 24.0);
  printf("%.8e\n", squares);
  cudaFree(d_u);
  cudaFree(d_unew);
  free(h_u);
  return 0;
}
