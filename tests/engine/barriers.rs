//! Seeded kernels with barriers. Loops over threads must agree with threads that take turns.

use crate::api::{faults, flops, program, run, run_plainly};
use crate::random::{Random, seeds};
use two_kitchens::ir::Code;
use two_kitchens::simulator::Status;

const SEEDS: u64 = 6;

/// No thread takes it, but it might, so each needs a mask.
const PARTING: &str = "if (t > 5000) return;";

/// Statements that write only a thread's own element of one shared array, and read only the other.
fn phase(random: &mut Random, [own, other]: [&str; 2]) -> String {
    let statement = |random: &mut Random| match random.below(9) {
        0 => format!("{own}[t] = {other}[T - 1 - t] + sum / 4;"),
        1 => format!("if (t < turn + 9) {own}[t] += {other}[t + 3];"),
        2 => format!("for (int k = 0; k < 7; k++) sum += {other}[y * X + k] * {other}[x] / 6400;"),
        3 => format!("if (t % 3 == 0) count += {other}[t] > 2; else sum -= 1;"),
        4 => format!("if (x >= 2 && y != 1) {{ {own}[t] = {other}[t - 2]; count <<= 1; }}"),
        5 => format!("for (float v = {other}[t]; v > 1 && count < 40; v /= 2) count++;"),
        6 => format!("sum += in[blockIdx.x * T + t] - {other}[(t * 5) % T];"),
        7 => format!("is_odd = count & 1; {own}[t] = is_odd ? sum : {other}[t];"),
        _ => format!("if (is_odd) sum = sum / 2 + {other}[0];"),
    };
    let statements: Vec<String> = (0..1 + random.below(3)).map(|_| statement(random)).collect();
    statements.join("\n") + "\n__syncthreads();\n"
}

fn kernel(seed: u64, opening: &str) -> String {
    let random = &mut Random::new(seed);
    let (across, down) = random.pick(&[(16, 16), (128, 1), (21, 5), (8, 12)]);
    let around = random.pick(&[
        "for (turn = 0; turn < 3; turn++)",
        "for (turn = T / 2; turn > 4; turn >>= 1)",
        "while (++turn < 2 + blockIdx.x % 3)",
        "if (blockIdx.x != 1)",
    ]);
    let [first, second, last] = [["a", "b"], ["b", "a"], ["a", "b"]].map(|it| phase(random, it));
    let leaves = random.pick(&["", "", "if (t >= 50) return;"]);
    // Enough launches to outlast the watch for races, under which every access is checked.
    format!(
        "#include <stdio.h>
        const int X = {across}, Y = {down}, T = X * Y, BLOCKS = 24;
        __global__ void mix(const float *in, float *out) {{
          __shared__ float a[T], b[T];
          int x = threadIdx.x, y = threadIdx.y, t = y * X + x, count = x, turn = 0;
          {opening}
          float sum = y;
          bool is_odd = false;
          a[t] = in[blockIdx.x * T + t];
          b[t] = t % 5;
          __syncthreads();
          {around} {{ {first} {second} }}
          {last}
          {leaves}
          out[blockIdx.x * T + t] = sum + count + a[T - 1 - t];
        }}
        int main() {{
          float *in, *out;
          cudaMallocManaged(&in, 4 * BLOCKS * T);
          cudaMallocManaged(&out, 4 * BLOCKS * T);
          for (int i = 0; i < BLOCKS * T; i++) in[i] = i % 13, out[i] = -1;
          for (int i = 0; i < 24; i++) mix<<<BLOCKS, dim3(X, Y)>>>(in, out);
          cudaDeviceSynchronize();
          for (int i = 0; i < 3 * T; i++) printf(\"%.8e\\n\", out[i]);
        }}"
    )
}

#[test]
fn phases_give_the_answers_and_the_work_of_masked_threads() {
    for seed in seeds(SEEDS) {
        let [text, parting] = ["", PARTING].map(|opening| kernel(seed, opening));
        let ran = run(&program(&[("mix.cu", &text)]));
        let masked = run_plainly(&program(&[("mix.cu", &parting)]));
        assert_eq!(
            (ran.status, faults(&ran)),
            (Status::Finished, vec![]),
            "{:?}\n{text}",
            ran.findings
        );
        assert!(ran.stdout == masked.stdout, "seed {seed}:\n{text}");
        assert_eq!(flops(&ran), flops(&masked), "seed {seed}:\n{text}");
    }
}

/// Line 6 loads a tile, and line 8 stores from it.
fn faults_of(load: &str, store: &str, set: usize) -> Vec<(u32, Code)> {
    let text = format!(
        "const int T = 128, BLOCKS = 1200;
        __global__ void flip(const float *in, float *out) {{
          __shared__ float tile[T];
          int t = threadIdx.x, b = blockIdx.x;

          tile[t] = {load};
          __syncthreads();
          {store} tile[T - 1 - t];
        }}
        int main() {{
          float *in, *out;
          cudaMalloc(&in, 4 * BLOCKS * T);
          cudaMalloc(&out, 4 * BLOCKS * T);
          cudaMemset(in, 1, 4 * {set} * T);
          cudaMemset(out, 1, 4 * BLOCKS * T);
          flip<<<BLOCKS, T>>>(in, out);
          float first;
          cudaMemcpy(&first, out, 4, cudaMemcpyDeviceToHost);
        }}"
    );
    faults(&run(&program(&[("flip.cu", &text)])))
}

#[test]
fn a_fault_in_the_last_block_is_found_after_many_clean_ones() {
    let (load, store) = ("2 * in[b * T + t]", "out[b * T + t] +=");
    assert_eq!(faults_of(load, store, 1200), []);
    assert_eq!(faults_of(load, store, 1199), [(6, Code::UnsetRead)]);
    assert_eq!(faults_of("2 * in[b * T + t + 1]", store, 1200), [(6, Code::OutOfBounds)]);
}

#[test]
fn a_footprint_clears_no_threads_or_blocks_that_share_an_element() {
    let racing =
        ["out[b] +=", "out[t] +=", "out[b * (T - 1) + t] +=", "out[(b % 1199) * T + t] +="];
    for store in racing {
        assert_eq!(faults_of("in[b * T + t]", store, 1200), [(8, Code::Race)], "{store}");
    }
    assert_eq!(faults_of("in[b * T + t]", "if (t == 0) out[b] +=", 1200), []);
}

#[test]
fn a_padded_tile_is_read_down_its_columns_and_a_read_of_its_padding_is_found() {
    let faults_to = |last: &str| {
        let text = format!(
            "__global__ void turn(float *out, int n) {{
              __shared__ float tile[32][33];
              int x = threadIdx.x, y = threadIdx.y;
              for (int j = 0; j < 32; j += 8) if (y + j < n) tile[y + j][x] = x;
              __syncthreads();
              for (int j = 0; j < 32; j += 8) if (y + j < n) out[(y + j) * 32 + x] = 2 * tile[x][y + j + {last}];
            }}
            int main() {{
              float *out, first;
              cudaMalloc(&out, 4 * 32 * 32);
              turn<<<1, dim3(32, 8)>>>(out, 32);
              cudaMemcpy(&first, out, 4, cudaMemcpyDeviceToHost);
            }}"
        );
        faults(&run(&program(&[("turn.cu", &text)])))
    };
    assert_eq!(faults_to("0"), []);
    assert_eq!(faults_to("x / 31"), [(6, Code::UnsetRead)]);
}
