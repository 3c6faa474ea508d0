export const openOrders = (db) => db.orders.where({ open: true }).fetchRows();
