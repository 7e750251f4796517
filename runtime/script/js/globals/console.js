(() => {
  // The script may have declared names like these for its own use.
  const { Error, Map, RegExp, Set } = globalThis;

  // Objects read as JSON, with words for what JSON would drop or refuse.
  const show = (shown) => {
    if (typeof shown !== "object" && typeof shown !== "function") return String(shown);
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
  };

  const format = (values) => {
    if (typeof values[0] === "string" && values.length > 1) {
      const text = values.shift().replace(/%[sdifoOjc%]/g, (mark) => {
        if (mark === "%%") return "%";
        if (values.length === 0) return mark;
        const shown = show(values.shift());
        return mark === "%c" ? "" : mark === "%i" ? parseInt(shown, 10) : shown;
      });
      values.unshift(text);
    }
    return values.map(show).join(" ");
  };

  const writer = (level) => (...values) => void __host(level, format(values));
  const console = {};
  for (const level of ["log", "info", "debug", "warn", "error"]) console[level] = writer(level);
  for (const method of ["dir", "table", "trace", "group", "groupCollapsed"]) console[method] = console.log;
  for (const method of ["clear", "count", "countReset", "groupEnd", "time", "timeEnd", "timeLog"]) console[method] = () => {};
  console.assert = (holds, ...values) => (holds ? undefined : console.error(`Assertion failed ${format(values)}`.trim()));
  return console;
})();
