// The methods that take a locale and options. Each honours them or throws.
(host, builtIns) => {
  const { Array, BigInt, Date, Number, Object, RangeError, TypeError } = builtIns;

  const refuse = (method, what, hint = "") => {
    throw new RangeError(`${method}: ${what} is not supported${hint}`);
  };

  const tagOf = (locales = []) => {
    const first = typeof locales === "string" ? locales : locales[0];
    return first === undefined || first === "default" ? "en-US" : `${first}`;
  };

  const textOf = (method, subject) => {
    if (subject === undefined || subject === null) throw new TypeError(`${method} was called on ${subject}`);
    return `${subject}`;
  };

  // Each of these options may have only the values that match.
  const supported = {
    __proto__: null,
    calendar: /^gregory$/,
    numberingSystem: /^latn$/,
    roundingIncrement: /^1$/,
    roundingPriority: /^auto$/,
    currencyDisplay: /^(?!name$)/,
    timeZoneName: /^(?!.*Generic$)/,
    collation: /^default$/,
    usage: /^sort$/,
    caseFirst: /^(false|lower)$/,
    ignorePunctuation: /^false$/,
    sensitivity: /^(base|accent|variant)$/,
  };

  const readOptions = (method, options = {}) => {
    if (options === null) throw new TypeError(`${method}: the options are null`);
    const read = {};
    for (const key in options) {
      const value = options[key];
      if (value === undefined) continue;
      read[key] = typeof value === "boolean" || key === "hour12" || key === "numeric" || (key === "useGrouping" && !value) ? !!value : `${value}`;
      if (supported[key]?.test(read[key]) === false) refuse(method, `the option ${key}: "${read[key]}"`);
    }
    return read;
  };

  const format = (type, method, number, locales, options) => {
    const tag = tagOf(locales);
    if (!/^en(-US)?$/i.test(tag)) refuse(method, `the locale "${tag}"`, ", only en-US");
    const result = host("format", `${type}.${method}`, Object.is(number, -0) ? "-0" : `${number}`, options);
    if (typeof result !== "string") throw new builtIns[result.name](`${method}: ${result.message}`);
    // The host gives a currency's code where it lacks a symbol.
    if (options.currencyDisplay === "narrowSymbol" && /[A-Z]{3}/.test(result)) refuse(method, `the narrow symbol of ${options.currency}`);
    return result;
  };

  const levels = { base: "level1", accent: "level2", variant: "level3" };
  // The host's tables are older than a browser's. For these languages the two agree.
  const collated = /^(?!fr-CA)(cs|de|en|es|fi|fr|it|nl|pl|pt|sv|tr)(-[a-z]{2})?$/i;
  // Puts each number's length before it, so that it sorts by its value. The host's own way misplaces a zero.
  const byValue = (text) => text.replace(/0*(\d+)/g, (_, digits) => `${digits.length}`.padStart(9, "0") + digits);

  return {
    date(method, date, locales, given) {
      const options = readOptions(method, given);
      const text = format("Date", method, Date.prototype.getTime.call(date), locales, options);
      // The host gives an offset where it lacks a name.
      if ((options.timeZoneName === "long" || options.timeStyle === "full") && text.includes("GMT")) refuse(method, "the long name of a time zone");
      return text;
    },

    number: (method, number, locales, options) => format("Number", method, Number.prototype.valueOf.call(number), locales, readOptions(method, options)),

    bigInt: (method, number, locales, options) => format("BigInt", method, BigInt.prototype.valueOf.call(number), locales, readOptions(method, options)),

    list: (_method, list, locales, options) => Array.from(list, (item) => item?.toLocaleString(locales, options)).join(),

    compare(method, a, b, locales, options) {
      const texts = [textOf(method, a), `${b}`];
      if (locales === undefined && options === undefined) return host("compare", texts[0], texts[1], "en");
      const tag = tagOf(locales);
      if (!collated.test(tag)) refuse(method, `the locale "${tag}"`);
      const { numeric, sensitivity = "variant" } = readOptions(method, options);
      return host("compare", ...(numeric ? texts.map(byValue) : texts), `${tag}-u-ks-${levels[sensitivity]}`);
    },

    changeCase(method, subject, locales) {
      const tag = tagOf(locales);
      // Only these languages have rules of their own.
      if (/^(az|el|hy|lt|tr)\b/i.test(tag)) refuse(method, `the locale "${tag}"`);
      return textOf(method, subject)[method.replace("Locale", "")]();
    },
  };
};
