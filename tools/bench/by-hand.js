// The programs of programs/ in hand-tuned JavaScript. Each is sent to a worker as text, so it
// stands alone. Rows are functions of their own, so that the engine swaps in its best code soon.

/** @typedef {(n: number, steps: number) => number} Twin */

/** @type {Twin} */
export function jacobi(n, steps) {
  const [a, next] = [new Float64Array(n * n).fill(1, 0, n), new Float64Array(n * n)];
  const row = (/** @type {number} */ p) => {
    let [left, centre, change] = [a[p - 1], a[p], 0];
    for (const end = p + n - 2; p < end; p++) {
      const right = a[p + 1], value = 0.25 * (right + left + a[p - n] + a[p + n]), by = Math.abs(value - centre);
      if (by > change) change = by;
      next[p] = value;
      left = centre;
      centre = right;
    }
    return change;
  };
  let change = 0;
  for (let step = 0; step < steps; step++) {
    change = 0;
    for (let j = 1; j < n - 1; j++) change = Math.max(change, row(j * n + 1));
    a.set(next.subarray(n, n * (n - 1)), n);
  }
  return change + a[2 * n + (n >> 1) - 1];
}

/** @type {Twin} */
export function cube(n, steps) {
  const plane = n * n, a = new Float64Array(n * plane).fill(1, 0, plane), b = a.slice();
  const sweep = (/** @type {Float64Array} */ u, /** @type {Float64Array} */ w, /** @type {number} */ k) => {
    for (let j = 1; j < n - 1; j++) {
      let p = k * plane + j * n + 1, left = u[p - 1], centre = u[p];
      for (const end = p + n - 2; p < end; p++) {
        const right = u[p + 1];
        w[p] = 0.125 * (left + right + u[p - n] + u[p + n] + u[p - plane] + u[p + plane]);
        left = centre;
        centre = right;
      }
    }
  };
  for (let step = 0; step < steps; step++) {
    for (let k = 1; k < n - 1; k++) sweep(a, b, k);
    for (let k = 1; k < n - 1; k++) sweep(b, a, k);
  }
  return a[2 * plane + ((n >> 1) - 1) * (n + 1)];
}

/** @type {Twin} */
export function sections(n, steps) {
  const [u, v] = [new Float32Array(n).map((_, i) => 1 + ((i + 1) % 16) / 16), new Float32Array(n)];
  const step = () => {
    for (let i = 1, left = u[0], centre = u[1]; i < n - 1; i++) {
      const right = u[i + 1];
      v[i] = 0.5 * v[i] + 0.25 * (left - 2 * centre + right);
      left = centre;
      centre = right;
    }
    for (let i = 0; i < n; i++) u[i] += 0.5 * v[i];
  };
  for (let k = 0; k < steps; k++) step();
  return u[(n >> 1) - 1];
}

/** The edges are dealt with outside the loop. @type {Twin} */
export function guarded(n, steps) {
  const u = new Float64Array(n * n).fill(1).fill(5, 0, n), w = u.slice();
  const row = (/** @type {number} */ p) => {
    for (let end = p + n - 2, left = u[p - 1], centre = u[p]; p < end; p++) {
      const right = u[p + 1];
      w[p] = 0.25 * (left + right + u[p - n] + u[p + n]);
      left = centre;
      centre = right;
    }
  };
  for (let step = 0; step < steps; step++) {
    for (let j = 1; j < n - 1; j++) row(j * n + 1);
    u.set(w);
  }
  return u[2 * n + (n >> 1) - 1];
}

/** @type {Twin} */
export function pointers(n, steps) {
  let from = new Float32Array(n * n).fill(1).fill(5, 0, n), to = from.slice();
  const row = (/** @type {Float32Array} */ u, /** @type {Float32Array} */ w, /** @type {number} */ p) => {
    for (let end = p + n - 2, left = u[p - 1], centre = u[p]; p < end; p++) {
      const right = u[p + 1];
      w[p] = 0.25 * (left + right + u[p - n] + u[p + n]);
      left = centre;
      centre = right;
    }
  };
  for (let step = 0; step < steps; step++, [from, to] = [to, from]) {
    for (let j = 1; j < n - 1; j++) row(from, to, j * n + 1);
  }
  return from[2 * n + (n >> 1)];
}

/** Four sums at once. `n` is a multiple of four. @type {Twin} */
export function dot(n, steps) {
  const [x, y] = [new Float64Array(n).map((_, i) => i % 7), new Float64Array(n).map((_, i) => 1 / (1 + (i % 5)))];
  const sum = () => {
    let a = 0, b = 0, c = 0, d = 0;
    for (let i = 0; i < n; i += 4) {
      a += x[i] * y[i];
      b += x[i + 1] * y[i + 1];
      c += x[i + 2] * y[i + 2];
      d += x[i + 3] * y[i + 3];
    }
    return a + b + c + d;
  };
  let all = 0;
  for (let step = 0; step < steps; step++) all += step + sum();
  return all;
}

/** Two sums at once. `n` is even. @type {Twin} */
export function product(n, steps) {
  const [a, b, c] = [7, 5, 1].map((period) => new Float32Array(n * n).map((_, at) => at % period));
  const row = (/** @type {number} */ start) => {
    for (let j = 0; j < n; j++) {
      let even = 0, odd = 0;
      for (let p = start, q = j, end = start + n; p < end; p += 2, q += 2 * n) {
        even += a[p] * b[q];
        odd += a[p + 1] * b[q + n];
      }
      c[start + j] += even + odd;
    }
  };
  for (let step = 0; step < steps; step++) for (let i = 0; i < n; i++) row(i * n);
  return c[n + 2];
}

/** @type {Twin} */
export function escape(n, steps) {
  const count = new Int32Array(n * n);
  const row = (/** @type {number} */ j) => {
    for (let i = 0, im = (2 * j) / n - 1; i < n; i++) {
      let k = 0;
      for (let re = (3 * i) / n - 2, x = 0, y = 0, xx = 0, yy = 0; k < 100 && xx + yy < 4; k++) {
        y = 2 * x * y + im;
        x = xx - yy + re;
        xx = x * x;
        yy = y * y;
      }
      count[j * n + i] += k;
    }
  };
  for (let step = 0; step < steps; step++) for (let j = 0; j < n; j++) row(j);
  return count.reduce((all, each) => all + each, 0);
}

/** @type {Twin} */
export function sparse(n, steps) {
  const [start, column, value] = [new Int32Array(n + 1), new Int32Array(9 * n), new Float64Array(9 * n)];
  const [x, y] = [new Float64Array(n).map((_, i) => i % 11), new Float64Array(n)];
  for (let i = 0, used = 0; i < n; start[++i] = used) {
    for (let k = 0; k < 3 + (i % 7); k++, used++) [column[used], value[used]] = [(i + 37 * k) % n, 1 / (1 + k)];
  }
  const step = () => {
    for (let i = 0, k = 0; i < n; i++) {
      let sum = 0;
      for (const end = start[i + 1]; k < end; k++) sum += value[k] * x[column[k]];
      y[i] += sum;
    }
  };
  for (let k = 0; k < steps; k++) step();
  return y[n >> 1];
}

/** An array for each member. @type {Twin} */
export function bodies(n, steps) {
  const [x, y, vx, vy] = [0, 1, 2, 3].map(() => new Float64Array(n));
  for (let i = 0; i < n; i++) [x[i], y[i]] = [i % 37, Math.floor(i / 37)];
  const pullOn = (/** @type {number} */ i) => {
    let ax = 0, ay = 0;
    for (let j = 0, ownX = x[i], ownY = y[i]; j < n; j++) {
      const dx = x[j] - ownX, dy = y[j] - ownY, squared = dx * dx + dy * dy + 1, pull = 1 / (squared * Math.sqrt(squared));
      ax += dx * pull;
      ay += dy * pull;
    }
    vx[i] += 1e-3 * ax;
    vy[i] += 1e-3 * ay;
  };
  for (let step = 0; step < steps; step++) {
    for (let i = 0; i < n; i++) pullOn(i);
    for (let i = 0; i < n; i++) {
      x[i] += 1e-3 * vx[i];
      y[i] += 1e-3 * vy[i];
    }
  }
  return vx[0];
}

/** The wrap is dealt with outside the loop. @type {Twin} */
export function periodic(n, steps) {
  const u = new Float64Array(n * n).fill(1).fill(5, 0, n), w = u.slice();
  const row = (/** @type {number} */ j) => {
    const start = j * n, north = ((j + 1) % n) * n - start, south = ((j + n - 1) % n) * n - start;
    let p = start, left = u[p + n - 1], centre = u[p];
    for (const end = p + n - 1; p < end; p++) {
      const right = u[p + 1];
      w[p] = 0.5 * centre + 0.125 * (right + left + u[p + north] + u[p + south]);
      left = centre;
      centre = right;
    }
    w[p] = 0.5 * centre + 0.125 * (u[start] + left + u[p + north] + u[p + south]);
  };
  for (let step = 0; step < steps; step++) {
    for (let j = 0; j < n; j++) row(j);
    u.set(w);
  }
  return u[(n - 1) * n];
}

/** @type {Twin} */
export function colours(n, steps) {
  const u = new Float64Array(n * n).fill(1).fill(5, 0, n);
  const row = (/** @type {number} */ p, /** @type {number} */ end) => {
    for (let left = u[p - 1]; p < end; p += 2) {
      const right = u[p + 1];
      u[p] = 0.25 * (left + right + u[p - n] + u[p + n]);
      left = right;
    }
  };
  for (let sweep = 0; sweep < 2 * steps; sweep++) {
    for (let j = 1; j < n - 1; j++) row(j * n + 1 + ((j + 1 + sweep) & 1), j * n + n - 1);
  }
  return u[2 * n + (n >> 1) - 1];
}

/** @type {Twin} */
export function histogram(n, steps) {
  const [x, bins] = [new Float64Array(n).map((_, i) => (((i + 1) * 37) % 1009) / 1009), new Int32Array(100)];
  const step = () => {
    for (let i = 0; i < n; i++) bins[(100 * x[i]) | 0]++;
  };
  for (let k = 0; k < steps; k++) step();
  return bins[49];
}

/** @type {Twin} */
export function waves(n, steps) {
  const [x, y] = [new Float64Array(n).map((_, i) => (10 * (i + 1)) / n), new Float64Array(n)];
  const step = (/** @type {number} */ phase) => {
    for (let i = 0; i < n; i++) y[i] += Math.exp(-0.1 * x[i]) * Math.sin(x[i] + phase);
  };
  for (let k = 1; k <= steps; k++) step(1e-4 * k);
  return y[(n >> 1) - 1];
}

/** The tree of tree.cu, a block at a time. @type {Twin} */
export function tree(n, steps) {
  const [x, y] = [new Float64Array(n).map((_, i) => i % 7), new Float64Array(n).map((_, i) => 1 / (1 + (i % 5)))];
  const part = new Float64Array(256);
  const block = (/** @type {number} */ start) => {
    const count = Math.min(256, n - start);
    for (let t = 0; t < count; t++) part[t] = x[start + t] * y[start + t];
    if (count < 256) part.fill(0, count);
    for (let half = 128; half > 0; half >>= 1) for (let t = 0; t < half; t++) part[t] += part[t + half];
    return part[0];
  };
  let all = 0;
  for (let step = 0; step < steps; step++) {
    all += step;
    for (let start = 0; start < n; start += 256) all += block(start);
  }
  return all;
}
