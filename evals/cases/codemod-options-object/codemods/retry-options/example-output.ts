import { retry } from "@acme/net";

export const load = (task: () => Promise<string>) => retry(task, { attempts: 3, delay: 250 });
