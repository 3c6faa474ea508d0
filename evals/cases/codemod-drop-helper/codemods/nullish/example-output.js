export const port = (settings) => settings.port ?? 8080;
