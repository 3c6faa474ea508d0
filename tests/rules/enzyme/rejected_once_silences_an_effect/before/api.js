export const loadPosts = () => {
  throw new Error("no network");
};
