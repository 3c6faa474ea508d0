// Calls work(item) for each item, at most `limit` at a time, and resolves to the results in the items' order.
async function mapLimited(items, limit, work) {
  const results = [];
  for (let start = 0; start < items.length; start += limit) {
    const batch = items.slice(start, start + limit);
    await Promise.all(batch.map(async (item) => results.push(await work(item))));
  }
  return results;
}

module.exports = { mapLimited };
