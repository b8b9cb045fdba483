// Small local memory in loops: structures, short arrays and scalars whose address is taken.
#include <stdio.h>
#include <string.h>

typedef struct { double x, y; int n; } point;
typedef union { float real; unsigned bits; } pun;

static point sum(point a, point b) { a.x += b.x; a.y += b.y; a.n++; return a; }
static unsigned next(unsigned *state) { return *state = *state * 1664525u + 1013904223u; }
static void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }

static int median(int a, int b, int c) {
  int v[3] = {a, b, c};
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2 - i; j++)
      if (v[j] > v[j + 1]) swap(&v[j], &v[j + 1]);
  return v[1];
}

static int depth(int n) {
  int own[2] = {n, 0};
  for (int k = 0; k < n; k++) {
    int inner[2];
    inner[k % 2] = k;
    own[1] += depth(k) + inner[k % 2];
  }
  return own[0] + own[1];
}

int main(void) {
  point all = {0};
  long total = 0;
  for (int i = 0; i < 40; i++) {
    point p = {i, -2 * i}, q = sum(p, p);
    all = sum(all, sum(q, p));
    unsigned state = i;
    int a = next(&state) % 50, b = next(&state) % 50, *either = i % 3 ? &a : &b;
    if (a > b) swap(&a, &b);
    *either += 1;
    total = total * 3 % 100003 + median(a, i, b) + p.n + q.n;
  }
  printf("%g %g %d %ld\n", all.x, all.y, all.n, total);

  for (int i = 0; i < 40; i++) {
    int counts[4] = {0}, copy[4];
    pun both = {.real = i};
    char small = 100, *to = &small;
    for (int k = 0; k < i; k++) counts[k * k % 4]++;
    if (i % 7 == 3) continue;
    memcpy(copy, counts, sizeof copy);
    *to += i;
    total = total * 3 % 100003 + copy[i % 2] + both.bits % 1001 + small;
    if (i == 37) break;
  }
  printf("%ld %d\n", total, depth(6));
}
