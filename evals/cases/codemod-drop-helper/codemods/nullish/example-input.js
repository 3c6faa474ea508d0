import { orElse } from "@acme/maybe";

export const port = (settings) => orElse(settings.port, 8080);
