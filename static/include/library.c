/* The part of the standard library that is written in C. A function is read only where it is
   called, without the preprocessor, so it uses no macro and no typedef: a FILE * is a void *, and
   the standard streams are 1, 2 and 3. A name that starts with two underscores and is not defined
   here is served by the runtime. A `double` function also has `f` and `l` forms. */

/* The program's arguments. Each has room of a fixed size, so that a forecast can read it. */
int __argument_count() { return __count_arguments() + 1; }
char **__arguments() {
  int count = __argument_count();
  char **argv = calloc(count + 1, sizeof(char *));
  for (int i = 0; i < count; i++) {
    char *argument = calloc(4096, 1);
    __argument(argument, i, 4095);
    argv[i] = argument;
  }
  return argv;
}

/* stdio.h */
void *fopen(char *path, char *mode) { return (void *)__open(path, mode); }
void *__fcreate(char *path, char *mode) { return (void *)__create(path, mode); }
int puts(char *s) { return printf("%s\n", s); }
int fputs(char *s, void *f) { return fprintf(f, "%s", s) < 0 ? -1 : 1; }
int fputc(unsigned char c, void *f) { return fprintf(f, "%c", c) < 0 ? -1 : c; }
int putc(int c, void *f) { return fputc(c, f); }
int putchar(int c) { return fputc(c, 2); }
int getchar() { return fgetc(1); }
int ungetc(int c, void *f) { return c < 0 || fseek(f, -1, 1) ? -1 : c; }
void rewind(void *f) { fseek(f, 0, 0); }
void perror(char *s) { fprintf(3, "%s: No such file or directory\n", s); }
int fflush(void *f) { return 0; }
int ferror(void *f) { return 0; }
void setbuf(void *f, char *buffer) {}
int setvbuf(void *f, char *buffer, int mode, long size) { return 0; }
unsigned long fwrite(void *from, long size, long count, void *f) {
  return size ? __write(from, size * count, f) / size : 0;
}
unsigned long fread(void *to, long size, long count, void *f) {
  return size ? __read(to, size * count, -1, f) / size : 0;
}
char *fgets(char *s, int size, void *f) {
  long length = __read(s, size - 1, '\n', f);
  if (length > 0 || size == 1) s[length] = 0;
  return length > 0 || size == 1 ? s : 0;
}

/* stdlib.h */
void abort() { __fail("The program called abort()."); }
char *getenv(char *name) { return 0; }
int posix_memalign(void **to, long alignment, long bytes) { return (*to = malloc(bytes)) ? 0 : 12; }
double drand48() { return __random48() / 0x1p48; }
long lrand48() { return __random48() >> 17; }
int rand_r(unsigned *seed) {
  unsigned first = *seed * 1103515245 + 12345, second = first * 1103515245 + 12345;
  *seed = second * 1103515245 + 12345;
  return (first >> 16 & 2047) << 20 | (second >> 16 & 1023) << 10 | (*seed >> 16 & 1023);
}
int atoi(char *s) { return atol(s); }
long atol(char *s) { long n = 0; sscanf(s, "%ld", &n); return n; }
long atoll(char *s) { return atol(s); }
double atof(char *s) { double x = 0; sscanf(s, "%lf", &x); return x; }
double strtod(char *s, char **end) {
  double x = 0;
  int used = 0;
  sscanf(s, "%lf%n", &x, &used);
  if (end) *end = s + used;
  return x;
}
float strtof(char *s, char **end) { return strtod(s, end); }
double strtold(char *s, char **end) { return strtod(s, end); }
long __whole(char *s, char **end, int base, int is_signed) {
  int at = 0, used = 0;
  while (isspace(s[at])) at++;
  int is_negative = s[at] == '-';
  at += is_negative || s[at] == '+';
  if ((base == 0 || base == 16) && s[at] == '0' && (s[at + 1] | 32) == 'x' && isxdigit(s[at + 2]))
    base = 16, at += 2;
  if (base == 0) base = s[at] == '0' ? 8 : 10;
  unsigned long n = 0, most = is_signed ? (-1UL >> 1) + is_negative : -1UL;
  for (; isalnum(s[at]); used = ++at) {
    int digit = isdigit(s[at]) ? s[at] - '0' : (s[at] | 32) - 'a' + 10;
    if (digit >= base) break;
    n = n > (most - digit) / base ? most : n * base + digit;
  }
  if (end) *end = s + used;
  return is_negative ? -n : n;
}
long strtol(char *s, char **end, int base) { return __whole(s, end, base, 1); }
long strtoll(char *s, char **end, int base) { return __whole(s, end, base, 1); }
unsigned long strtoul(char *s, char **end, int base) { return __whole(s, end, base, 0); }
unsigned long strtoull(char *s, char **end, int base) { return __whole(s, end, base, 0); }
void qsort(char *all, long count, long size, int (*order)(void *, void *)) {
  char *merged = malloc(count * size);
  for (long width = 1; width < count; width *= 2) {
    for (long start = 0; start < count; start += 2 * width) {
      long middle = start + width < count ? start + width : count;
      long end = middle + width < count ? middle + width : count, left = start, right = middle;
      for (long to = start; to < end; to++) {
        int is_left =
            right == end || (left < middle && order(all + left * size, all + right * size) <= 0);
        __copy(merged + to * size, all + (is_left ? left++ : right++) * size, size);
      }
    }
    __copy(all, merged, count * size);
  }
  free(merged);
}
void *bsearch(void *key, char *all, long count, long size, int (*order)(void *, void *)) {
  for (long low = 0; low < count;) {
    long middle = (low + count) / 2;
    int side = order(key, all + middle * size);
    if (side == 0) return all + middle * size;
    if (side < 0) count = middle; else low = middle + 1;
  }
  return 0;
}

/* string.h. Those that write go through sprintf, which a forecast can leave out. */
void *memcpy(void *to, void *from, long bytes) { __copy(to, from, bytes); return to; }
void *memmove(void *to, void *from, long bytes) { __copy(to, from, bytes); return to; }
void *memset(void *to, int byte, long bytes) { __fill(to, byte, bytes); return to; }
void bzero(void *to, long bytes) { __fill(to, 0, bytes); }
char *strcpy(char *to, char *from) { sprintf(to, "%s", from); return to; }
char *strcat(char *to, char *from) { sprintf(to, "%s%s", to, from); return to; }
char *strncat(char *to, char *from, int most) { sprintf(to, "%s%.*s", to, most, from); return to; }
char *strdup(char *s) { return strcpy(malloc(strlen(s) + 1), s); }
char *strncpy(char *to, char *from, long most) {
  for (long i = 0, j = 0; i < most; i++) j += (to[i] = from[j]) != 0;
  return to;
}
unsigned long strlen(char *s) { long n = 0; while (s[n]) n++; return n; }
int memcmp(unsigned char *a, unsigned char *b, long bytes) {
  for (long i = 0; i < bytes; i++) if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}
int strncmp(unsigned char *a, unsigned char *b, unsigned long most) {
  long i = 0;
  while (i + 1 < most && a[i] && a[i] == b[i]) i++;
  return most ? a[i] - b[i] : 0;
}
int strcmp(char *a, char *b) { return strncmp(a, b, -1); }
int strcasecmp(unsigned char *a, unsigned char *b) {
  long i = 0;
  while (a[i] && tolower(a[i]) == tolower(b[i])) i++;
  return tolower(a[i]) - tolower(b[i]);
}
char *strchr(char *s, char c) { while (*s && *s != c) s++; return *s == c ? s : 0; }
char *strrchr(char *s, char c) {
  char *last = 0;
  do if (*s == c) last = s; while (*s++);
  return last;
}
char *strstr(char *s, char *part) {
  long length = strlen(part);
  do if (!strncmp(s, part, length)) return s; while (*s++);
  return 0;
}
unsigned long strspn(char *s, char *set) { long n = 0; while (s[n] && strchr(set, s[n])) n++; return n; }
unsigned long strcspn(char *s, char *set) { long n = 0; while (!strchr(set, s[n])) n++; return n; }
char *strtok(char *s, char *set) {
  static char *rest;
  if (!s) s = rest;
  s += strspn(s, set);
  rest = s + strcspn(s, set);
  if (*rest) *rest++ = 0;
  return *s ? s : 0;
}
char *strerror(int number) { return "The simulator does not say why"; }

/* ctype.h */
int isdigit(int c) { return c >= '0' && c <= '9'; }
int islower(int c) { return c >= 'a' && c <= 'z'; }
int isupper(int c) { return c >= 'A' && c <= 'Z'; }
int isalpha(int c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; }
int isalnum(int c) { return isdigit(c) | isalpha(c); }
int isxdigit(int c) { return isdigit(c) | ((c | 32) >= 'a' && (c | 32) <= 'f'); }
int isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
int isprint(int c) { return c >= ' ' && c <= '~'; }
int ispunct(int c) { return !isalnum(c) && c > ' ' && c <= '~'; }
int tolower(int c) { return c + 32 * isupper(c); }
int toupper(int c) { return c - 32 * islower(c); }

/* math.h */
double nan(char *tag) { return copysign(1e999 - 1e999, 1); }
int isnan(double x) { return x != x; }
int isinf(double x) { return (x == 1e999) - (x == -1e999); }
int isfinite(double x) { return fabs(x) < 1e999; }
int signbit(double x) { return copysign(1, x) < 0; }
double rint(double x) { return fabs(x) < 0x1p52 ? copysign(fabs(x) + 0x1p52 - 0x1p52, x) : x; }
double nearbyint(double x) { return rint(x); }
long lrint(double x) { return rint(x); }
long lrintf(double x) { return rint(x); }
long lround(double x) { return round(x); }
long lroundf(double x) { return round(x); }
long llround(double x) { return round(x); }
double fdim(double x, double y) { return x > y ? x - y : 0; }
double fma(double x, double y, double z) { return x * y + z; }
double exp2(double x) { return pow(2, x); }
double log2(double x) { double y = log(x) / log(2); return pow(2, rint(y)) == x ? rint(y) : y; }
double log1p(double x) { double y = 1 + x; return y == 1 ? x : y == x ? log(y) : log(y) * x / (y - 1); }
double expm1(double x) { double y = exp(x); return y == 1 ? x : fabs(x) > 1 ? y - 1 : (y - 1) * x / log(y); }
double cbrt(double x) {
  double y = copysign(pow(fabs(x), 1.0 / 3), x);
  return y == x ? x : y - (y - x / (y * y)) / 3;
}
double asinh(double x) { return copysign(log1p(fabs(x) + fabs(x) * (fabs(x) / (1 + hypot(x, 1)))), x); }
double acosh(double x) { return log1p(x - 1 + sqrt(x - 1) * sqrt(x + 1)); }
double atanh(double x) { return copysign(log1p(2 * fabs(x) / (1 - fabs(x))) / 2, x); }
double erfc(double x) {
  double tail = 0;
  for (int k = 100; k > 0; k--) tail = 0.5 * k / (fmax(x, 1.5) + tail);
  return x < 1.5 ? 1 - erf(x) : exp(-x * x) / (x + tail) / 1.7724538509055160273;
}
double ldexp(double x, int n) { return x * pow(2, n / 2) * pow(2, n - n / 2); }
double modf(double x, double *whole) { *whole = trunc(x); return copysign(x - trunc(x), x); }
float modff(float x, float *whole) { *whole = trunc(x); return copysign(x - trunc(x), x); }
double remainder(double x, double y) { return x - rint(x / y) * y; }

/* time.h, sys/time.h and unistd.h. Modelled time starts at zero. */
long clock() { return __now() * 1e6; }
long time(long *to) { long now = __now(); if (to) *to = now; return now; }
double difftime(long end, long start) { return end - start; }
int gettimeofday(long *to, void *zone) {
  long now = __now() * 1e6 + 0.5;
  to[0] = now / 1000000, to[1] = now % 1000000;
  return 0;
}
int clock_gettime(int clock, long *to) {
  long now = __now() * 1e9 + 0.5;
  to[0] = now / 1000000000, to[1] = now % 1000000000;
  return 0;
}
int __getopt(int count, char **all, char *known, char **value, int *next, int *letter) {
  static int at;
  if (*next == 0) *next = 1;
  if (*next >= count || all[*next][0] != '-' || !all[*next][1]) return -1;
  if (!strcmp(all[*next], "--")) return ++*next, -1;
  char *option = all[*next] + ++at, *rule = *option == ':' ? 0 : strchr(known, *option);
  int takes_value = rule && rule[1] == ':';
  *letter = *option;
  if (takes_value || !option[1]) ++*next, at = 0;
  if (takes_value) *value = option[1] ? option + 1 : *next < count ? all[(*next)++] : 0;
  return !rule || (takes_value && !*value) ? '?' : *option;
}
unsigned sleep(unsigned seconds) { __sleep(seconds); return 0; }
int usleep(unsigned microseconds) { __sleep(microseconds / 1e6); return 0; }

/* NVTX marks ranges for a profiler, and does nothing when none is attached. */
int nvtxRangePushA(char *name) { return 0; }
int nvtxRangePush(char *name) { return 0; }
int nvtxRangePop() { return 0; }
void nvtxMarkA(char *name) {}
