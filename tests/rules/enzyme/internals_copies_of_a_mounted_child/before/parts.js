export const Plot = () => null;
export const Dot = () => null;
