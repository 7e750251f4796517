// Shows an object for the console: as JSON, with words for what JSON would drop or refuse.
(_host, { Array, Boolean, Error, JSON, Map, Number, Object, RegExp, Set, String }) => (shown) => {
  if (shown instanceof Error || shown instanceof RegExp) return String(shown);

  // The whole text may be endless. It stops only between values, since half a secret could not be masked.
  const limit = 16_000;
  const path = new Set();
  let text = "";
  const write = (value) => {
    if (typeof value?.toJSON === "function") value = value.toJSON();
    if (value instanceof Number || value instanceof String || value instanceof Boolean) value = value.valueOf();
    if (typeof value === "function") value = `[function ${value.name}]`;
    else if (path.has(value)) value = "[circular]";

    if (value === null || typeof value === "boolean" || Number.isFinite(value)) text += value;
    else if (typeof value !== "object" || value instanceof Error || value instanceof RegExp) text += JSON.stringify(String(value));
    else writeContents(value);
  };
  const writeContents = (value) => {
    const isList = Array.isArray(value) || value instanceof Map || value instanceof Set;
    let separator = "";
    const depth = path.add(value).size;
    text += isList ? "[" : "{";
    for (const item of isList ? value : Object.keys(value)) {
      if (text.length > limit) return;
      text += isList ? separator : `${separator}${JSON.stringify(item)}:`;
      write(isList ? item : value[item]);
      separator = ",";
    }
    if (path.size > depth) return;
    text += isList ? "]" : "}";
    path.delete(value);
  };
  try {
    write(shown);
    return path.size > 0 ? `${text}…` : text;
  } catch {
    return Object.prototype.toString.call(shown);
  }
};
