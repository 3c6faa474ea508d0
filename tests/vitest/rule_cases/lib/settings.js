export default { level: "real" };
