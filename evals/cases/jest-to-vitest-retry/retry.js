const limits = { attempts: 3 };

function mayRetry(attempt) {
  return attempt < limits.attempts;
}

module.exports = { limits, mayRetry };
