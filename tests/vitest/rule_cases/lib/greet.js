export default function greet() {
  return "real";
}
