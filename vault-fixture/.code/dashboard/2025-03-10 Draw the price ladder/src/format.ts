/** Prices travel as whole ticks, and become decimals only here. */
export function formatPrice(ticks: number, decimals: number): string {
  const digits = String(Math.abs(ticks)).padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  const sign = ticks < 0 ? "-" : "";
  return sign + digits.slice(0, point) + (decimals ? "." + digits.slice(point) : "");
}

export function formatSize(size: number): string {
  return size.toLocaleString("en-US");
}
