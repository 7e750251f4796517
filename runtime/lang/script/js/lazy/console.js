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
  for (const method of ["clear", "count", "countReset", "groupEnd", "time", "timeEnd", "timeLog"]) console[method] = () => {};
  console.assert = (holds, ...values) => (holds ? undefined : console.error(`Assertion failed ${format(values)}`.trim()));
  return console;
};
