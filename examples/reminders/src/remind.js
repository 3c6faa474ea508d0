import { send } from "@/mail";

export function remind(address, task, delay, then) {
  setTimeout(() => {
    send(address, `Due: ${task}`);
    then(task);
  }, delay);
}
