export const newest = (db) => db.orders.sort("placedAt").first();
