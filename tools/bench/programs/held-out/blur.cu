// A box blur of a grey image, one thread to a pixel.
#include <stdio.h>
#include <stdlib.h>
const int n = 0, nsteps = 0;
#define RADIUS 1

__global__ void blur(const unsigned char *in, unsigned char *out, int width, int height) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < width && row < height) {
    int sum = 0, count = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
      for (int dx = -RADIUS; dx <= RADIUS; dx++) {
        int y = row + dy, x = col + dx;
        if (y >= 0 && y < height && x >= 0 && x < width) {
          sum += in[y * width + x];
          count++;
        }
      }
    }
    out[row * width + col] = (unsigned char)((sum + count / 2) / count);
  }
}

int main(void) {
  size_t bytes = n * n * sizeof(unsigned char);
  unsigned char *image = (unsigned char *)malloc(bytes), *d_in, *d_out;
  for (int row = 0; row < n; row++)
    for (int col = 0; col < n; col++) image[row * n + col] = (row / 50 + col / 50) % 2 ? 240 : (row + 3 * col) % 64;
  cudaMalloc((void **)&d_in, bytes);
  cudaMalloc((void **)&d_out, bytes);
  cudaMemcpy(d_in, image, bytes, cudaMemcpyHostToDevice);

  dim3 block(16, 16);
  dim3 grid((n + block.x - 1) / block.x, (n + block.y - 1) / block.y);
  for (int step = 0; step < nsteps; step++) {
    blur<<<grid, block>>>(d_in, d_out, n, n);
    unsigned char *tmp = d_in;
    d_in = d_out;
    d_out = tmp;
  }
  cudaMemcpy(image, d_in, bytes, cudaMemcpyDeviceToHost);

  double squares = 0;
  for (int i = 0; i < n * n; i++) squares += image[i] * image[i];
  printf("%.0f\n", squares);
  cudaFree(d_in);
  cudaFree(d_out);
  free(image);
  return 0;
}
