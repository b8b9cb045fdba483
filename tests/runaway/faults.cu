// `fault` chooses as in faults.c.
#include <stdio.h>
const int fault = 1;

__device__ int deeper(int n) { return deeper(n + 1) + 1; }
__global__ void descend(double *u) { u[0] = deeper(0); }
__global__ void spin(double *u) { while (u[0] == 0) __syncthreads(); }
__global__ void sweep(double *w, double *u) {
  int i = threadIdx.x + 1;
  w[i] = u[i] + 9 * (u[i - 1] - 2 * u[i] + u[i + 1]);
}

int main() {
  double host[64], *u, *w, *far;
  for (int i = 0; i < 64; i++) host[i] = i % 2;
  cudaMalloc(&u, sizeof host);
  cudaMalloc(&w, sizeof host);
  cudaMemcpy(u, host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpy(w, host, sizeof host, cudaMemcpyHostToDevice);
  puts("begun");
  if (fault == 1) spin<<<1, 32>>>(u);
  while (fault == 3) printf("%2000d\n", fault);
  if (fault == 4) descend<<<1, 1>>>(u);
  if (fault == 5) sweep<<<1, 62>>>((double *)0x7ead0000beef0000, u);
  for (int step = 0; fault == 2 || (fault == 6 && step < 200); step++) {
    sweep<<<1, 62>>>(w, u);
    sweep<<<1, 62>>>(u, w);
  }
  cudaMemcpy(host, u, sizeof host, cudaMemcpyDeviceToHost);
  if (fault == 6) printf("%g\n", host[30] - host[32]);
  if (fault == 7) {
    printf("%d ", cudaMalloc(&far, 20L << 30));
    printf("%d %s ", !far, cudaGetErrorString(cudaGetLastError()));
    printf("%d\n", cudaMalloc(&far, 8));
  }
  puts("ended");
}
