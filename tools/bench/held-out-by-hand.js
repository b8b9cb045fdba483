// The programs of programs/held-out/ in hand-tuned JavaScript, written as those of by-hand.js are.
// Each makes the passes over memory that its program makes.

/** @typedef {import("./by-hand.js").Twin} Twin */

/** @type {Twin} */
export function membrane(n, steps) {
  const width = n + 2, dx = 1 / (n + 1), u = new Float64Array(width * width);
  for (let j = 1; j <= n; j++) {
    for (let i = 1, y = j * dx; i <= n; i++) u[j * width + i] = 50 * (i * dx) ** 2 * (1 - i * dx) * y * (1 - y);
  }
  const old = u.slice(), next = u.slice();
  const row = (/** @type {number} */ p) => {
    for (let end = p + n, left = u[p - 1], centre = u[p]; p < end; p++) {
      const right = u[p + 1];
      next[p] = 2 * centre - old[p] + 0.25 * (right + left + u[p + width] + u[p - width] - 4 * centre);
      left = centre;
      centre = right;
    }
  };
  for (let step = 0; step < steps; step++) {
    for (let j = 1; j <= n; j++) row(j * width + 1);
    old.set(u);
    u.set(next);
  }
  return u.reduce((all, each) => all + each * each, 0) * dx * dx;
}

/** @type {Twin} */
export function gradients(n, steps) {
  const x = new Float64Array(n * n), r = x.slice(), p = x.slice(), ap = x.slice();
  for (let j = 1; j < n - 1; j++) for (let i = 1; i < n - 1; i++) x[j * n + i] = 1 + ((i + 2 * j + 3) % 7);
  const begin = (/** @type {number} */ at) => {
    let sum = 0;
    for (let end = at + n - 2, left = x[at - 1], centre = x[at]; at < end; at++) {
      const right = x[at + 1], value = 2 * (left + right + x[at - n] + x[at + n] - 4 * centre);
      r[at] = p[at] = value;
      sum += value * value;
      left = centre;
      centre = right;
    }
    return sum;
  };
  const multiply = (/** @type {number} */ at) => {
    let sum = 0;
    for (let end = at + n - 2, left = p[at - 1], centre = p[at]; at < end; at++) {
      const right = p[at + 1], value = 9 * centre - 2 * (left + right + p[at - n] + p[at + n]);
      ap[at] = value;
      sum += centre * value;
      left = centre;
      centre = right;
    }
    return sum;
  };
  const advance = (/** @type {number} */ at, /** @type {number} */ alpha) => {
    let sum = 0;
    for (const end = at + n - 2; at < end; at++) {
      const value = r[at] - alpha * ap[at];
      x[at] += alpha * p[at];
      r[at] = value;
      sum += value * value;
    }
    return sum;
  };
  const turn = (/** @type {number} */ at, /** @type {number} */ beta) => {
    for (const end = at + n - 2; at < end; at++) p[at] = r[at] + beta * p[at];
  };
  for (let step = 0; step < steps; step++) {
    let rr = 0;
    for (let j = 1; j < n - 1; j++) rr += begin(j * n + 1);
    for (let round = 0; round < 10; round++) {
      let pap = 0, next = 0;
      for (let j = 1; j < n - 1; j++) pap += multiply(j * n + 1);
      for (let j = 1; j < n - 1; j++) next += advance(j * n + 1, rr / pap);
      if (Math.sqrt(next) < 1e-10) break;
      for (let j = 1; j < n - 1; j++) turn(j * n + 1, next / rr);
      rr = next;
    }
  }
  return x.reduce((all, each) => all + each * each, 0);
}

/** A test of the wind's sign picks the one difference that counts. @type {Twin} */
export function plume(n, steps) {
  const plane = n * n, a = new Float32Array(n * plane), u = a.slice(), v = a.slice(), w = a.slice().fill(0.125);
  for (let k = 1, p = 0; k <= n; k++) {
    for (let j = 1; j <= n; j++) {
      for (let i = 1; i <= n; i++, p++) {
        a[p] = 1 + ((i + 2 * j + 3 * k) % 5);
        u[p] = 0.5 - j / n;
        v[p] = i / n - 0.5;
      }
    }
  }
  const b = a.slice();
  const sweep = (/** @type {Float32Array} */ q, /** @type {Float32Array} */ next, /** @type {number} */ k) => {
    for (let j = 1; j < n - 1; j++) {
      for (let p = k * plane + j * n + 1, end = p + n - 2; p < end; p++) {
        const centre = q[p], x = u[p], y = v[p], z = w[p];
        const fx = x * (x > 0 ? centre - q[p - 1] : q[p + 1] - centre);
        const fy = y * (y > 0 ? centre - q[p - n] : q[p + n] - centre);
        const fz = z * (z > 0 ? centre - q[p - plane] : q[p + plane] - centre);
        next[p] = centre - 0.25 * (fx + fy + fz);
      }
    }
  };
  for (let step = 0; step < steps; step++) {
    for (let k = 1; k < n - 1; k++) sweep(a, b, k);
    for (let k = 1; k < n - 1; k++) sweep(b, a, k);
  }
  return a.reduce((all, each) => all + (each - 3) ** 2, 0);
}

/** Sums of columns are carried along, and the rule has no branch. @type {Twin} */
export function life(n, steps) {
  const width = n + 2, grid = new Int32Array(width * width), next = grid.slice();
  for (let i = 1, seed = 1985; i <= n; i++) {
    for (let j = 1; j <= n; j++) grid[i * width + j] = (seed = (Math.imul(seed, 1664525) + 1013904223) | 0) >>> 31;
  }
  const row = (/** @type {number} */ p) => {
    let left = grid[p - 1 - width] + grid[p - 1] + grid[p - 1 + width], own = grid[p], centre = grid[p - width] + own + grid[p + width];
    for (const end = p + n; p < end; p++) {
      const beside = grid[p + 1], right = (grid[p + 1 - width] + beside + grid[p + 1 + width]) | 0;
      next[p] = +(((left + centre + right - own) | own) === 3);
      left = centre;
      centre = right;
      own = beside;
    }
  };
  for (let step = 0; step < steps; step++) {
    for (let p = width; p <= n * width; p += width) {
      grid[p] = grid[p + n];
      grid[p + n + 1] = grid[p + 1];
    }
    grid.copyWithin(0, n * width, (n + 1) * width).copyWithin((n + 1) * width, width, 2 * width);
    for (let i = 1; i <= n; i++) row(i * width + 1);
    grid.set(next);
  }
  return grid.reduce((all, each) => all + each, 0);
}

/** The generator is written in, and a hit is counted with no branch. @type {Twin} */
export function darts(n, steps) {
  const seeds = new Int32Array(n).map((_, i) => Math.imul(2654435761, i + 1));
  const play = (/** @type {number} */ i) => {
    let hits = 0;
    for (const end = Math.min(i + 1000, n); i < end; i++) {
      let state = seeds[i];
      for (let k = 0; k < 20; k++) {
        const x = ((state = (Math.imul(state, 1664525) + 1013904223) | 0) >>> 0) * 2 ** -32;
        const y = ((state = (Math.imul(state, 1664525) + 1013904223) | 0) >>> 0) * 2 ** -32;
        hits += +(x * x + y * y <= 1);
      }
      seeds[i] = state;
    }
    return hits;
  };
  let hits = 0;
  for (let step = 0; step < steps; step++) for (let i = 0; i < n; i += 1000) hits += play(i);
  return hits - (Math.PI / 4) * n * steps * 20;
}

/** The edges are dealt with outside the loop, and sums of columns are carried along. @type {Twin} */
export function blur(n, steps) {
  let from = new Uint8Array(n * n), to = from.slice();
  for (let j = 0; j < n; j++) {
    for (let i = 0; i < n; i++) from[j * n + i] = (Math.floor(j / 50) + Math.floor(i / 50)) % 2 ? 240 : (j + 3 * i) % 64;
  }
  const edge = (/** @type {Uint8Array} */ a, /** @type {Uint8Array} */ b, /** @type {number} */ j, /** @type {number} */ i) => {
    let sum = 0, count = 0;
    for (let y = Math.max(j - 1, 0); y < Math.min(j + 2, n); y++) {
      for (let x = Math.max(i - 1, 0); x < Math.min(i + 2, n); x++, count++) sum += a[y * n + x];
    }
    b[j * n + i] = (sum + (count >> 1)) / count;
  };
  const row = (/** @type {Uint8Array} */ a, /** @type {Uint8Array} */ b, /** @type {number} */ p) => {
    let left = a[p - 1 - n] + a[p - 1] + a[p - 1 + n], centre = a[p - n] + a[p] + a[p + n];
    for (const end = p + n - 2; p < end; p++) {
      const right = a[p + 1 - n] + a[p + 1] + a[p + 1 + n];
      b[p] = ((left + centre + right + 4) / 9) | 0;
      left = centre;
      centre = right;
    }
  };
  for (let step = 0; step < steps; step++, [from, to] = [to, from]) {
    for (let j = 1; j < n - 1; j++) row(from, to, j * n + 1);
    for (let k = 0; k < n; k++) {
      edge(from, to, 0, k);
      edge(from, to, n - 1, k);
      edge(from, to, k, 0);
      edge(from, to, k, n - 1);
    }
  }
  return from.reduce((all, each) => all + each * each, 0);
}

/** Tile by tile, with no copy between, and two rows at once. `n` is even. @type {Twin} */
export function transpose(n, steps) {
  let from = new Float32Array(n * n).map((_, at) => (Math.floor(at / n) % 13) + 0.5 * ((at % n) % 7)), to = from.slice();
  const band = (/** @type {Float32Array} */ a, /** @type {Float32Array} */ b, /** @type {number} */ top) => {
    for (let left = 0, bottom = Math.min(top + 32, n); left < n; left += 32) {
      for (let i = top, across = Math.min(32, n - left); i < bottom; i += 2) {
        for (let p = i * n + left, q = left * n + i, end = p + across; p < end; p++, q += n) {
          b[p] = a[q];
          b[p + n] = a[q + 1];
        }
      }
    }
  };
  for (let step = 0; step < steps; step++, [from, to] = [to, from]) {
    for (let top = 0; top < n; top += 32) band(from, to, top);
  }
  return from.reduce((all, each, at) => all + each * ((at % n) % 13), 0);
}

/** A CPU has no use for the tiles, so this goes row by row. @type {Twin} */
export function halo(n, steps) {
  let from = new Float32Array(n * n).map((_, at) => (at < n ? 100 : 20 + (((at % n) + 2 * Math.floor(at / n)) % 9))), to = from.slice();
  const row = (/** @type {Float32Array} */ u, /** @type {Float32Array} */ w, /** @type {number} */ p) => {
    for (let end = p + n - 2, left = u[p - 1], centre = u[p]; p < end; p++) {
      const right = u[p + 1];
      w[p] = centre + 0.125 * (left + right + u[p - n] + u[p + n] - 4 * centre);
      left = centre;
      centre = right;
    }
  };
  for (let step = 0; step < steps; step++, [from, to] = [to, from]) {
    for (let j = 1; j < n - 1; j++) row(from, to, j * n + 1);
  }
  return from.reduce((all, each) => all + (each - 24) ** 2, 0);
}
