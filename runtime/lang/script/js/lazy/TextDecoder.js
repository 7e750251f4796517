(host, { ArrayBuffer, RangeError, String, TypeError, Uint8Array }) =>
  class TextDecoder {
    #unfinished = "";
    #begun = false;

    constructor(label = "utf-8", options) {
      if (!/^\s*(utf-?8|unicode-1-1-utf-8)\s*$/i.test(label)) {
        throw new RangeError(`TextDecoder: the encoding "${label}" is not supported, only UTF-8`);
      }
      this.fatal = !!options?.fatal;
      this.ignoreBOM = !!options?.ignoreBOM;
    }

    get encoding() {
      return "utf-8";
    }

    decode(input = new ArrayBuffer(0), options) {
      if (!ArrayBuffer.isView(input) && !(input instanceof ArrayBuffer)) {
        throw new TypeError("TextDecoder: the input is not an ArrayBuffer or a view of one");
      }
      const bytes = new Uint8Array(input.buffer ?? input, input.byteOffset, input.byteLength);
      let binary = this.#unfinished;
      for (let i = 0; i < bytes.length; i += 8192) {
        binary += String.fromCharCode.apply(null, bytes.subarray(i, i + 8192));
      }

      const stream = !!options?.stream;
      const partial = /([\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})$/;
      this.#unfinished = (stream && partial.exec(binary.slice(-3))?.[0]) || "";
      const text = host("decode", binary.slice(0, binary.length - this.#unfinished.length), this.fatal ? "fatal" : "");
      if (text === null) throw new TypeError("TextDecoder: the bytes are not valid UTF-8");

      const marked = !this.#begun && !this.ignoreBOM && text[0] === "\ufeff";
      this.#begun = stream && (this.#begun || text !== "");
      return marked ? text.slice(1) : text;
    }
  };
