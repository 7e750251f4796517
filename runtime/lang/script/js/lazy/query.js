// URLSearchParams, and the two functions by which a URL keeps in step with its own.
(host, { Object, Reflect, String, Symbol, TypeError, encodeURIComponent, parseInt }) => {
  const text = (value) => `${value}`.toWellFormed();
  const encode = (part) =>
    encodeURIComponent(part).replace(/[!'()~]|%20/g, (mark) => (mark === "%20" ? "+" : `%${mark.charCodeAt(0).toString(16).toUpperCase()}`));
  const decode = (part) => {
    const binary = host("encode", part.replaceAll("+", " "));
    return host("decode", binary.replace(/%([\da-f]{2})/gi, (_, digits) => String.fromCharCode(parseInt(digits, 16))));
  };
  const parse = (query) =>
    query.replace(/^\?/, "").split("&").filter((pair) => pair).map((pair) => {
      const [name, ...rest] = pair.split("=");
      return [decode(name), decode(rest.join("="))];
    });
  const pairOf = (given) => {
    const pair = Object(given) === given ? [...given].map(text) : [];
    if (pair.length !== 2) throw new TypeError("URLSearchParams: each pair must be a name and a value");
    return pair;
  };

  let attach, reread;
  class URLSearchParams {
    #pairs;
    #onChange;

    constructor(init = "") {
      if (Object(init) !== init) this.#pairs = parse(text(init));
      else this.#pairs = (init[Symbol.iterator] ? [...init] : Object.entries(init)).map(pairOf);
    }

    static {
      attach = (params, onChange) => ((params.#onChange = onChange), params);
      reread = (params, query) => (params.#pairs = parse(query));
    }

    #change(pairs) {
      this.#pairs = pairs;
      this.#onChange?.(this.toString());
    }

    static #matcher(name, value) {
      const pair = [text(name), value === undefined ? value : text(value)];
      return ([other, its]) => other === pair[0] && (pair[1] === undefined || its === pair[1]);
    }

    get size() {
      return this.#pairs.length;
    }

    append(name, value) {
      this.#pairs.push([text(name), text(value)]);
      this.#change(this.#pairs);
    }

    delete(name, value) {
      const matches = URLSearchParams.#matcher(name, value);
      this.#change(this.#pairs.filter((pair) => !matches(pair)));
    }

    get(name) {
      return this.#pairs.find(URLSearchParams.#matcher(name))?.[1] ?? null;
    }

    getAll(name) {
      return this.#pairs.filter(URLSearchParams.#matcher(name)).map(([, value]) => value);
    }

    has(name, value) {
      return this.#pairs.some(URLSearchParams.#matcher(name, value));
    }

    set(name, value) {
      const matches = URLSearchParams.#matcher(name);
      const first = this.#pairs.find(matches);
      if (!first) return this.append(name, value);
      first[1] = text(value);
      this.#change(this.#pairs.filter((pair) => pair === first || !matches(pair)));
    }

    sort() {
      this.#change(this.#pairs.sort(([a], [b]) => (a > b) - (a < b)));
    }

    *entries() {
      for (let i = 0; i < this.#pairs.length; i++) yield [...this.#pairs[i]];
    }

    *keys() {
      for (const [name] of this) yield name;
    }

    *values() {
      for (const [, value] of this) yield value;
    }

    [Symbol.iterator]() {
      return this.entries();
    }

    forEach(callback, self) {
      for (const [name, value] of this) Reflect.apply(callback, self, [value, name, this]);
    }

    toString() {
      return this.#pairs.map((pair) => pair.map(encode).join("=")).join("&");
    }
  }
  return { URLSearchParams, attach, reread };
};
