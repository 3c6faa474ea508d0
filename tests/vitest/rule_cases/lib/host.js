import * as os from "os";

export const host = () => os.hostname();
