/** @typedef {import("vitest").RunnerTask} Task */

/** The names of a task's groups and its own, without the file's. @param {Task | undefined} task @returns {string[]} */
export function namesOf(task) {
  return !task || "filepath" in task || !task.name ? [] : [...namesOf(task.suite), task.name];
}

/** @param {Task} task */
export function identify(task) {
  const names = namesOf(task);
  return { file: task.file.filepath, title: names.join(" > "), name: task.name, selector: JSON.stringify(names) };
}
