import { get, retry as again } from "net-kit";

const ATTEMPTS = 3;

export const loadNotes = () => again(() => get("/notes"), ATTEMPTS);
export const loadTags = () => again(() => get("/tags"), ATTEMPTS + 2);
