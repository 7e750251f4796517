(host, { Math, Uint8Array }) =>
  class TextEncoder {
    get encoding() {
      return "utf-8";
    }

    encode(text = "") {
      const binary = host("encode", `${text}`.toWellFormed());
      const bytes = new Uint8Array(binary.length);
      for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
      return bytes;
    }

    encodeInto(text, destination) {
      const bytes = this.encode(text);
      let written = Math.min(bytes.length, destination.length);
      while ((bytes[written] & 0xc0) === 0x80) written--;
      let read = 0;
      for (let i = 0; i < written; i++) {
        destination[i] = bytes[i];
        if ((bytes[i] & 0xc0) !== 0x80) read += bytes[i] >= 0xf0 ? 2 : 1;
      }
      return { read, written };
    }
  };
