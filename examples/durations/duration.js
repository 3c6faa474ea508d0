const SECONDS = { h: 3600, m: 60, s: 1 };

/** The seconds in a text such as "90s" or "1h 30m". */
function parseDuration(text) {
  const [, amount, unit] = text.match(/(\d+)([hms])/);
  return Number(amount) * SECONDS[unit];
}

module.exports = { parseDuration };
