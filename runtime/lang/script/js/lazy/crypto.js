(host, { ArrayBuffer, Error, Object, Symbol, Uint8Array }) => {
  const failure = (name, message) => Object.assign(new Error(`crypto.getRandomValues: ${message}`), { name });

  const getRandomValues = (array) => {
    if (!ArrayBuffer.isView(array) || !/int/i.test(array[Symbol.toStringTag])) {
      throw failure("TypeMismatchError", "the argument is not a typed array of integers");
    }
    const binary = host("random", array.byteLength);
    if (binary === null) throw failure("QuotaExceededError", "the array is longer than 65,536 bytes");
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
    return array;
  };

  const randomUUID = () => {
    const bytes = getRandomValues(new Uint8Array(16));
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    const digits = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    return digits.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  };

  return { getRandomValues, randomUUID };
};
