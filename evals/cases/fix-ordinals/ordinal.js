const SUFFIXES = ["th", "st", "nd", "rd"];

// The English ordinal of any positive whole number.
function ordinal(number) {
  return number + (SUFFIXES[number] ?? "th");
}

module.exports = { ordinal };
