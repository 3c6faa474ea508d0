export function summary(tasks) {
  return { count: tasks.length, text: tasks.join(", ") };
}
