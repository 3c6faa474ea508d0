import Client from "./client";
import greet from "./greet";
import settings from "./settings";
import { other, read } from "./source";

export const run = () => [read(), other(), greet(), settings.level, new Client().id];
