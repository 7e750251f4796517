(host, { Object, TypeError }, load) => {
  const { URLSearchParams, attach, reread } = load("query");
  const text = (value) => `${value}`.toWellFormed();
  const parse = (url, base) => host("parseURL", text(url), base === undefined ? null : text(base));

  return class URL {
    #parts;
    #searchParams;

    constructor(url, base) {
      this.#parts = parse(url, base);
      if (!this.#parts) throw new TypeError("Invalid URL");
    }

    static canParse(url, base) {
      return parse(url, base) !== null;
    }

    static parse(url, base) {
      return URL.canParse(url, base) ? new URL(url, base) : null;
    }

    static {
      for (const part of ["href", "protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"]) {
        Object.defineProperty(URL.prototype, part, {
          enumerable: true,
          configurable: true,
          get() {
            return this.#parts[part];
          },
          set(value) {
            this.#parts = part === "href" ? new URL(value).#parts : this.#changed(part, value);
            if (this.#searchParams && (part === "href" || part === "search")) reread(this.#searchParams, this.search);
          },
        });
      }
    }

    #changed(part, value) {
      return host("changeURL", this.href, part, text(value)) ?? this.#parts;
    }

    get origin() {
      const { protocol, host } = (this.protocol === "blob:" && /^https?:/i.test(this.pathname) && parse(this.pathname)) || this.#parts;
      return /^(https?|wss?|ftp):$/.test(protocol) ? `${protocol}//${host}` : "null";
    }

    get searchParams() {
      return (this.#searchParams ??= attach(new URLSearchParams(this.search), (query) => (this.#parts = this.#changed("search", query))));
    }

    toString() {
      return this.href;
    }

    toJSON() {
      return this.href;
    }
  };
};
