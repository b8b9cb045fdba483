#include <omp.h>
int main(void) {
  omp_lock_t lock; // not-simulated
  omp_init_lock(&lock);
}
