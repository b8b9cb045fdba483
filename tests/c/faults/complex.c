#include <complex.h>
int main(void) {
  double complex z = 1; // not-simulated
}
