// Loops whose iterations may run side by side as SIMD lanes, and look-alikes that must not.
#include <stdio.h>
#define N 37
#define EACH(i) for (int i = 0; i < n; i++)
int a[N][N], b[N][N];
float f[N][N], g[N][N];
double d[N * N], e[N * N];

static int collatz(int v) {
  int steps = 0;
  for (; v != 1; steps++) {
    if (steps > 50) return -1;
    v = v & 1 ? 3 * v + 1 : v / 2;
  }
  return steps;
}

static float clamped(float x) {
  if (x < 0) return 0;
  return x > 9 ? 9 : x;
}

void show(const char *what) {
  double sum = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) sum = sum * 0.999 + 2.0 * b[i][j] + f[i][j] + 3 * g[i][j] + d[i * N + j] + e[i * N + j];
  printf("%s %.15e\n", what, sum);
}

void inner_loops(int n) {
  EACH(i) EACH(j) b[i][j] = collatz(a[i][j] + j);
  show("returns");
  EACH(i) EACH(j) {
    float sum = 0;
    EACH(k) {
      if (a[k][j] > 17) break;
      if (a[i][k] < 3) continue;
      sum += clamped(f[k][j]);
    }
    g[i][j] = sum;
  }
  show("breaks");
  for (size_t i = 0; i < n; i++)
    for (size_t j = 0; j < n; j++) {
      double sum = 0;
      for (size_t k = 0; k < n; k++) sum += d[i * n + k] * d[k * n + j];
      e[i * n + j] = sum;
    }
  show("wide counters");
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      int count = 0;
      for (int u = -1; u <= 1; u++)
        for (int v = -1; v <= 1; v++) {
          count += a[i + u][j + v] > 9;
          if (count > 5) goto enough;
        }
      count = -count;
    enough:
      b[i][j] = count;
    }
  show("leaves two loops");
  EACH(j) {
    int sum = 0;
    for (int u = 0; u < 4; u++) {
      int w = a[u][j];
      while (w > 2 && (w -= 3) != 4) sum += w;
      sum += w;
    }
    b[3][j] = sum;
  }
  show("enters again");
}

void lasting_values(int n) {
  int k = 0, turns = 0, most = 0;
  EACH(j) {
    for (k = 0; k < n; k++)
      if (a[k][j] == 7) break;
    b[1][j] = k;
  }
  EACH(i) EACH(j) {
    int bits = 0;
    for (unsigned x = a[i][j] * 2654435761u; x; x >>= 1, turns++) bits += x & 1;
    most = bits > most ? bits : most;
    b[i][j] = bits << 3 >> 1;
  }
  printf("%d %d %d\n", k, turns, most);
  show("lasting");
}

void columns(int n) {
  EACH(j) for (int i = 1; i < n; i++) f[i][j] += f[i - 1][j] * 0.5f;
  for (int j = 1; j < n; j++)
    for (int i = 1; i < n - 1; i++) g[i][j] = g[i + 1][j - 1] * 0.5f + 1;
  for (int j = 0; j < n - 1; j++)
    for (int i = 1; i < n; i++) d[i * n + j] = d[(i - 1) * n + j + 1] * 0.25 + 1;
  show("columns");
}

void edges(int n) {
  EACH(i) EACH(j) e[i * n + j] = d[i * n + (j + 1) % n] + d[(i + 1) % n * n + j] + d[i * n + (j > 0 ? j - 1 : 0)];
  EACH(i) EACH(j) d[i * n + j] = d[i * n + (j + 1) % n] * 0.5 + d[i * n + (j - 1 + n) % n] * 0.25;
  show("wraps");
  EACH(i) EACH(j) e[i * n + j] = d[i * n + 5 + (j - 5) % 27];
  EACH(i) EACH(j) {
    int left = j - 1, right = j + 1;
    if (j == 0) left = n - 1;
    if (right >= n) right = 0;
    b[i][j] = a[i][left] - a[i][right] + left;
  }
  show("mended");
}

int main(int argc, char **argv) {
  int n = N + argc - 1;
  EACH(i) EACH(j) a[i][j] = (i * 7 + j * 3) % 19 + 1, f[i][j] = (i - j) * 0.37f, d[i * n + j] = i * 0.5 - j;
  inner_loops(n);
  lasting_values(n);
  columns(n);
  edges(n);
}
