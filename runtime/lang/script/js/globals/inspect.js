// Shows an object for the console: as JSON, with words for what JSON would drop or refuse.
(function inspect(shown) {
  // The script may have declared names like these for its own use.
  const { Error, Map, RegExp, Set } = globalThis;
  if (shown instanceof Error || shown instanceof RegExp) return String(shown);

  const path = [];
  function replace(key, value) {
    while (path.length > 0 && path.at(-1).holder !== this) path.pop();
    if (typeof value === "function") return `[function ${value.name}]`;
    if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return value;
    if (typeof value !== "object" || value instanceof Error || value instanceof RegExp) return String(value);
    if (path.some((step) => step.value === value)) return "[circular]";
    const holder = value instanceof Map || value instanceof Set ? [...value] : value;
    path.push({ value, holder });
    return holder;
  }
  try {
    return JSON.stringify(shown, replace);
  } catch {
    return Object.prototype.toString.call(shown);
  }
});
