import { get, retry } from "net-kit";

retry(() => get("/notes"), 3);
