import { retry } from "@acme/net";

export const load = (task: () => Promise<string>) => retry(task, 3, 250);
