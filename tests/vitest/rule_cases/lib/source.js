export const read = () => "real";
export const other = () => "other";
