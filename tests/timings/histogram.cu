// Each thread adds one to a bin in global memory. The bins are `gap` elements apart.
const int n = 1024;
const int nsteps = 1;
const int bins = 256;
const int gap = 1;

__global__ void count(float *counts) {
  unsigned mixed = (blockIdx.x * blockDim.x + threadIdx.x) * 2654435761u;
  mixed = (mixed ^ (mixed >> 15)) * 2246822519u >> 8;
  atomicAdd(&counts[mixed % bins * gap], 1.0f);
}

int main() {
  float *counts;
  cudaMalloc(&counts, sizeof(float) * bins * gap);
  cudaMemset(counts, 0, sizeof(float) * bins * gap);
  for (int step = 0; step < nsteps; step++) {
    count<<<n / 256, 256>>>(counts);
  }
  cudaDeviceSynchronize();
}
