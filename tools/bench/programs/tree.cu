// The sum of dot.c, as a tree in each block's shared memory.
#include <stdio.h>
#include <stdlib.h>
const int n = 0, nsteps = 0;
const int THREADS = 256;
__global__ void dot(const double *x, const double *y, double *sum) {
  __shared__ double part[THREADS];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? x[i] * y[i] : 0;
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) part[t] += part[t + half];
    __syncthreads();
  }
  if (t == 0) atomicAdd(sum, part[0]);
}
int main(void) {
  size_t bytes = sizeof(double) * n;
  double *host = (double *)malloc(bytes), *x, *y, *sum, all = 0;
  cudaMalloc(&x, bytes);
  cudaMalloc(&y, bytes);
  cudaMalloc(&sum, sizeof(double));
  for (int i = 0; i < n; i++) host[i] = i % 7;
  cudaMemcpy(x, host, bytes, cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) host[i] = 1.0 / (1 + i % 5);
  cudaMemcpy(y, host, bytes, cudaMemcpyHostToDevice);
  for (int step = 0; step < nsteps; step++) {
    double total = step;
    cudaMemcpy(sum, &total, sizeof total, cudaMemcpyHostToDevice);
    dot<<<(n + THREADS - 1) / THREADS, THREADS>>>(x, y, sum);
    cudaMemcpy(&total, sum, sizeof total, cudaMemcpyDeviceToHost);
    all += total;
  }
  printf("%.16e\n", all);
}
