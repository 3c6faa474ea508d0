import { get } from "net-kit";
import { attempt } from "net-kit/retry";

attempt(() => get("/notes"), { times: 3 });
