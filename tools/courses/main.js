// Scores the simulator on other people's programs. Usage: main.js FOLDER [PATTERN]
// docs/courses.md says which repositories FOLDER must hold. Details go to target/courses.json.

import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { cudaPrograms, judgeCudaProgram } from "./cuda.js";
import { coursePrograms, suiteTests } from "./find.js";
import { judgeCourseProgram, judgeSuiteTest } from "./judge.js";

const [root, pattern = ""] = process.argv.slice(2);
if (!root) throw new Error("Name the folder that holds the clones.");

const [tests, cuda] = [suiteTests(resolve(root)), cudaPrograms(resolve(root))];
const groups = [
  { title: "course programs", programs: coursePrograms(resolve(root)), judge: judgeCourseProgram },
  { title: "OpenACCV-V, directives", programs: tests.filter((it) => it.inScope), judge: judgeSuiteTest },
  { title: "OpenACCV-V, the rest", programs: tests.filter((it) => !it.inScope), judge: judgeSuiteTest },
  { title: "CUDA programs", programs: cuda.filter((it) => it.inScope), judge: judgeCudaProgram },
  { title: "CUDA with libraries", programs: cuda.filter((it) => !it.inScope), judge: judgeCudaProgram },
];
const results = groups.flatMap(({ title, programs, judge }) =>
  programs
    .filter((program) => new RegExp(pattern).test(`${title} ${program.name}`))
    .map((program) => {
      const result = { group: `${title}, ${program.language}`, name: program.name, ...judge(program) };
      if (!result.passed) console.log(`${result.name}: ${result.note}. ${result.findings.at(-1) ?? ""}`);
      return result;
    }),
);
writeFileSync("target/courses.json", JSON.stringify(results, null, 1));

for (const group of new Set(results.map((it) => it.group).sort())) {
  const own = results.filter((it) => it.group === group);
  console.log(`${group}: ${own.filter((it) => it.passed).length} of ${own.length}`);
}
