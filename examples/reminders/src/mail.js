export function send(address, text) {
  console.log(`To ${address}: ${text}`);
}
