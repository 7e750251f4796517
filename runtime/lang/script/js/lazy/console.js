(host, { Object, String }, load) => {
  const show = (shown) => (Object(shown) === shown ? load("inspect")(shown) : String(shown));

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

  const writer = (level) => (...values) => void host(level, format(values));
  const console = {};
  for (const level of ["log", "info", "debug", "warn", "error"]) console[level] = writer(level);
  for (const method of ["dir", "table", "trace", "group", "groupCollapsed"]) console[method] = console.log;
  console.clear = console.groupEnd = () => {};

  const [counts, starts] = [{ __proto__: null }, { __proto__: null }];
  console.count = (label = "default") => void host("log", `${label}: ${(counts[label] = (counts[label] ?? 0) + 1)}`);
  console.countReset = (label = "default") => void delete counts[label];
  console.time = (label = "default") => void (starts[label] ??= host("elapsed"));
  console.timeLog = (label = "default", ...values) => {
    if (label in starts) host("log", format(["%s: %sms", label, (host("elapsed") - starts[label]).toFixed(3), ...values]));
  };
  console.timeEnd = (label = "default") => void (console.timeLog(label), delete starts[label]);
  console.assert = (holds, ...values) => (holds ? undefined : console.error(`Assertion failed ${format(values)}`.trim()));
  return console;
};
