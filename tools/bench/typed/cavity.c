// Flow in a box whose lid slides, with heat carried along, by a projection method.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NX 160
#define NY 128
#define STEPS 400
#define SWEEPS 20
#define REPORT_EVERY 50

#define CELLS ((NX + 2) * (NY + 2))
#define AT(i, j) ((j) * (NX + 2) + (i))
#define SQUARE(x) ((x) * (x))
#define LAPLACIAN(f, i, j)                                              \
  ((f[AT(i + 1, j)] - 2 * f[AT(i, j)] + f[AT(i - 1, j)]) / SQUARE(dx) + \
   (f[AT(i, j + 1)] - 2 * f[AT(i, j)] + f[AT(i, j - 1)]) / SQUARE(dy))

static const double dx = 1.0 / NX, dy = 1.0 / NY;

typedef struct {
  double lid, viscosity, diffusivity, buoyancy, dt;
} Settings;

typedef struct {
  double energy, fastest, divergence, heat;
} Summary;

typedef struct {
  const char *name;
  int i, j;
  double coldest, hottest;
} Probe;

static double *field(double value) {
  double *made = malloc(CELLS * sizeof *made);
  if (made == NULL) {
    fprintf(stderr, "No memory for a field.\n");
    exit(EXIT_FAILURE);
  }
  for (int k = 0; k < CELLS; k++) made[k] = value;
  return made;
}

static Settings settings(void) {
  Settings it = {.lid = 1.0, .viscosity = 0.01, .diffusivity = 0.005, .buoyancy = 0.2};
  double finest = fmin(dx, dy);
  it.dt = fmin(0.2 * SQUARE(finest) / it.viscosity, 0.5 * finest / it.lid);
  return it;
}

static void warm_spot(double *heat) {
  for (int j = 1; j <= NY; j++) {
    for (int i = 1; i <= NX; i++) {
      double x = (i - 0.5) * dx, y = (j - 0.5) * dy;
      heat[AT(i, j)] = 0.75 * exp(-(SQUARE(x - 0.5) + SQUARE(y - 0.3)) / 0.01);
    }
  }
}

#pragma acc routine seq
static double upwind(double speed, double behind, double here, double ahead, double gap) {
  return speed > 0 ? speed * (here - behind) / gap : speed * (ahead - here) / gap;
}

static void walls(double *restrict u, double *restrict v, double lid) {
  #pragma acc parallel loop present(u[0:CELLS], v[0:CELLS])
  for (int j = 1; j <= NY; j++) {
    u[AT(0, j)] = 0;
    u[AT(NX, j)] = 0;
    v[AT(0, j)] = -v[AT(1, j)];
    v[AT(NX + 1, j)] = -v[AT(NX, j)];
  }
  #pragma acc parallel loop present(u[0:CELLS], v[0:CELLS])
  for (int i = 1; i <= NX; i++) {
    v[AT(i, 0)] = 0;
    v[AT(i, NY)] = 0;
    u[AT(i, 0)] = -u[AT(i, 1)];
    u[AT(i, NY + 1)] = 2 * lid - u[AT(i, NY)];
  }
}

static void insulate(double *f) {
  #pragma acc parallel loop present(f[0:CELLS])
  for (int j = 1; j <= NY; j++) {
    f[AT(0, j)] = f[AT(1, j)];
    f[AT(NX + 1, j)] = f[AT(NX, j)];
  }
  #pragma acc parallel loop present(f[0:CELLS])
  for (int i = 1; i <= NX; i++) {
    f[AT(i, 0)] = f[AT(i, 1)];
    f[AT(i, NY + 1)] = f[AT(i, NY)];
  }
}

static void predict_u(double *restrict next, const double *u, const double *v, Settings s) {
  const double dt = s.dt, viscosity = s.viscosity;
  #pragma acc parallel loop collapse(2) present(next[0:CELLS], u[0:CELLS], v[0:CELLS])
  for (int j = 1; j <= NY; j++) {
    for (int i = 1; i < NX; i++) {
      double here = u[AT(i, j)];
      double across = 0.25 * (v[AT(i, j)] + v[AT(i + 1, j)] + v[AT(i, j - 1)] + v[AT(i + 1, j - 1)]);
      double carried = upwind(here, u[AT(i - 1, j)], here, u[AT(i + 1, j)], dx) +
                       upwind(across, u[AT(i, j - 1)], here, u[AT(i, j + 1)], dy);
      next[AT(i, j)] = here + dt * (viscosity * LAPLACIAN(u, i, j) - carried);
    }
  }
}

static void predict_v(double *restrict next, const double *u, const double *v, const double *heat,
                      Settings s) {
  const double dt = s.dt, viscosity = s.viscosity, buoyancy = s.buoyancy;
  #pragma acc parallel loop collapse(2) \
      present(next[0:CELLS], u[0:CELLS], v[0:CELLS], heat[0:CELLS])
  for (int j = 1; j < NY; j++) {
    for (int i = 1; i <= NX; i++) {
      double here = v[AT(i, j)];
      double across = 0.25 * (u[AT(i, j)] + u[AT(i - 1, j)] + u[AT(i, j + 1)] + u[AT(i - 1, j + 1)]);
      double carried = upwind(across, v[AT(i - 1, j)], here, v[AT(i + 1, j)], dx) +
                       upwind(here, v[AT(i, j - 1)], here, v[AT(i, j + 1)], dy);
      double lift = 0.5 * buoyancy * (heat[AT(i, j)] + heat[AT(i, j + 1)]);
      next[AT(i, j)] = here + dt * (viscosity * LAPLACIAN(v, i, j) - carried + lift);
    }
  }
}

static void sources(double *restrict source, const double *u, const double *v, double dt) {
  #pragma acc parallel loop collapse(2) present(source[0:CELLS], u[0:CELLS], v[0:CELLS])
  for (int j = 1; j <= NY; j++) {
    for (int i = 1; i <= NX; i++) {
      double outflow = (u[AT(i, j)] - u[AT(i - 1, j)]) / dx + (v[AT(i, j)] - v[AT(i, j - 1)]) / dy;
      source[AT(i, j)] = outflow / dt;
    }
  }
}

static void relax(double *restrict to, const double *from, const double *source) {
  const double wx = 1 / SQUARE(dx), wy = 1 / SQUARE(dy);
  #pragma acc parallel loop collapse(2) present(to[0:CELLS], from[0:CELLS], source[0:CELLS])
  for (int j = 1; j <= NY; j++) {
    for (int i = 1; i <= NX; i++) {
      double around = wx * (from[AT(i + 1, j)] + from[AT(i - 1, j)]) +
                      wy * (from[AT(i, j + 1)] + from[AT(i, j - 1)]);
      to[AT(i, j)] = (around - source[AT(i, j)]) / (2 * (wx + wy));
    }
  }
}

static void solve_pressure(double *p, double *spare, const double *source) {
  for (int sweep = 0; sweep < SWEEPS; sweep++) {
    relax(spare, p, source);
    insulate(spare);
    relax(p, spare, source);
    insulate(p);
  }
}

static void project(double *restrict u, double *restrict v, const double *us, const double *vs,
                    const double *p, double dt) {
  #pragma acc kernels present(u[0:CELLS], v[0:CELLS], us[0:CELLS], vs[0:CELLS], p[0:CELLS])
  {
    #pragma acc loop independent collapse(2)
    for (int j = 1; j <= NY; j++)
      for (int i = 1; i < NX; i++)
        u[AT(i, j)] = us[AT(i, j)] - dt * (p[AT(i + 1, j)] - p[AT(i, j)]) / dx;
    #pragma acc loop independent collapse(2)
    for (int j = 1; j < NY; j++)
      for (int i = 1; i <= NX; i++)
        v[AT(i, j)] = vs[AT(i, j)] - dt * (p[AT(i, j + 1)] - p[AT(i, j)]) / dy;
  }
}

static void carry(double *restrict heat, double *restrict next, const double *u, const double *v,
                  Settings s) {
  const double dt = s.dt, diffusivity = s.diffusivity;
  #pragma acc parallel loop collapse(2) \
      present(heat[0:CELLS], next[0:CELLS], u[0:CELLS], v[0:CELLS])
  for (int j = 1; j <= NY; j++) {
    for (int i = 1; i <= NX; i++) {
      double here = heat[AT(i, j)];
      double east = 0.5 * (u[AT(i, j)] + u[AT(i - 1, j)]);
      double north = 0.5 * (v[AT(i, j)] + v[AT(i, j - 1)]);
      double carried = upwind(east, heat[AT(i - 1, j)], here, heat[AT(i + 1, j)], dx) +
                       upwind(north, heat[AT(i, j - 1)], here, heat[AT(i, j + 1)], dy);
      next[AT(i, j)] = here + dt * (diffusivity * LAPLACIAN(heat, i, j) - carried);
    }
  }
  #pragma acc parallel loop collapse(2) present(heat[0:CELLS], next[0:CELLS])
  for (int j = 1; j <= NY; j++)
    for (int i = 1; i <= NX; i++) heat[AT(i, j)] = next[AT(i, j)];
  insulate(heat);
}

static Summary measure(const double *u, const double *v, const double *heat) {
  double energy = 0, fastest = 0, divergence = 0, total = 0;
  #pragma acc parallel loop collapse(2) present(u[0:CELLS], v[0:CELLS], heat[0:CELLS]) \
      reduction(+:energy, total) reduction(max:fastest, divergence)
  for (int j = 1; j <= NY; j++) {
    for (int i = 1; i <= NX; i++) {
      double squared = SQUARE(u[AT(i, j)]) + SQUARE(v[AT(i, j)]);
      double outflow = (u[AT(i, j)] - u[AT(i - 1, j)]) / dx + (v[AT(i, j)] - v[AT(i, j - 1)]) / dy;
      energy += 0.5 * squared * dx * dy;
      total += heat[AT(i, j)] * dx * dy;
      fastest = fmax(fastest, sqrt(squared));
      divergence = fmax(divergence, fabs(outflow));
    }
  }
  return (Summary){energy, fastest, divergence, total};
}

static void read_probes(Probe *probes, int count, const double *heat) {
  for (Probe *it = probes; it < probes + count; it++) {
    double value = heat[AT(it->i, it->j)];
    it->coldest = fmin(it->coldest, value);
    it->hottest = fmax(it->hottest, value);
  }
}

static void draw(const double *heat) {
  static const char shades[] = " .:*@";
  char row[41];
  memset(row, 0, sizeof row);
  for (int line = 11; line >= 0; line--) {
    for (int k = 0; k < 40; k++) {
      int level = (int)(8 * heat[AT(1 + k * NX / 40, 1 + line * NY / 12)]);
      row[k] = shades[level < 0 ? 0 : level > 4 ? 4 : level];
    }
    printf("|%s|\n", row);
  }
}

static void save_profile(const char *name, const double *u) {
  FILE *file = fopen(name, "w");
  if (!file) {
    fprintf(stderr, "Cannot write %s.\n", name);
    return;
  }
  fprintf(file, "y,u\n");
  for (int j = 1; j <= NY; j++) fprintf(file, "%.4f,%.6f\n", (j - 0.5) * dy, u[AT(NX / 2, j)]);
  fclose(file);
}

int main(void) {
  const Settings s = settings();
  double *u = field(0);
  double *v = field(0);
  double *us = field(0);
  double *vs = field(0);
  double *p = field(0);
  double *spare = field(0);
  double *source = field(0);
  double *heat = field(0);
  Probe probes[] = {
      {"floor", NX / 2, NY / 8, INFINITY, -INFINITY},
      {"middle", NX / 2, NY / 2, INFINITY, -INFINITY},
      {"lid", NX / 2, NY - 1, INFINITY, -INFINITY},
  };
  const int count = sizeof probes / sizeof probes[0];

  warm_spot(heat);
  printf("Cells: %d x %d\n", NX, NY);
  printf("Reynolds number: %.0f\n", s.lid / s.viscosity);
  printf("%6s %9s %12s %9s %12s %10s\n", "step", "time", "energy", "speed", "divergence", "heat");

  #pragma acc data copy(u[0:CELLS], heat[0:CELLS]) \
      copyin(v[0:CELLS], us[0:CELLS], vs[0:CELLS], p[0:CELLS], spare[0:CELLS]) \
      create(source[0:CELLS])
  {
    for (int step = 1; step <= STEPS; step++) {
      walls(u, v, s.lid);
      predict_u(us, u, v, s);
      predict_v(vs, u, v, heat, s);
      sources(source, us, vs, s.dt);
      solve_pressure(p, spare, source);
      project(u, v, us, vs, p, s.dt);
      carry(heat, source, u, v, s);

      if (step % REPORT_EVERY == 0) {
        Summary found = measure(u, v, heat);
        printf("%6d %9.4f %12.4e %9.4f %12.4e %10.6f\n", step, step * s.dt, found.energy,
               found.fastest, found.divergence, found.heat);
        #pragma acc update self(heat[0:CELLS])
        read_probes(probes, count, heat);
      }
    }
  }

  printf("\nProbes\n");
  for (int k = 0; k < count; k++) {
    printf("  %-8s %9.5f %9.5f\n", probes[k].name, probes[k].coldest, probes[k].hottest);
  }
  printf("\nHeat\n");
  draw(heat);
  save_profile("profile.csv", u);

  double *all[] = {u, v, us, vs, p, spare, source, heat};
  for (size_t k = 0; k < sizeof all / sizeof *all; k++) free(all[k]);
  return 0;
}
