(_host, { ArrayBuffer, Date, Error, Map, Promise, RegExp, Set }) =>
  function structuredClone(original, options) {
    const uncloneable = [Function, Promise, Symbol, WeakMap, WeakRef, WeakSet];
    const boxes = [BigInt, Boolean, Number, String];
    const errors = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
    const copies = new Map();

    // Returns the copy of an object without what it holds, which may lead back to it.
    const shell = (value) => {
      if (Array.isArray(value)) return new Array(value.length);
      if (Object.getPrototypeOf(value) === Object.prototype) return {};
      if (value instanceof Map) return new Map();
      if (value instanceof Set) return new Set();
      if (value instanceof Date) return new Date(value.getTime());
      if (value instanceof RegExp) return new RegExp(value);
      if (value instanceof ArrayBuffer) return value.slice(0);
      if (ArrayBuffer.isView(value)) {
        return new globalThis[value[Symbol.toStringTag]](clone(value.buffer), value.byteOffset, value.length ?? value.byteLength);
      }
      if (value instanceof Error) {
        const kind = errors.find(({ name }) => name === value.name) ?? Error;
        return Object.assign(new kind(value.message), { stack: value.stack });
      }
      if (boxes.some((box) => value instanceof box)) return Object(value.valueOf());
      if (uncloneable.some((kind) => Object(value) instanceof kind)) {
        const what = value[Symbol.toStringTag] ?? typeof value;
        throw Object.assign(new Error(`structuredClone: a ${what} cannot be cloned`), { name: "DataCloneError" });
      }
      return {};
    };

    const clone = (value) => {
      if (Object(value) !== value && typeof value !== "symbol") return value;
      if (copies.has(value)) return copies.get(value);
      const copy = shell(value);
      copies.set(value, copy);
      if (copy instanceof Map) {
        for (const [key, item] of value) copy.set(clone(key), clone(item));
      } else if (copy instanceof Set) {
        for (const item of value) copy.add(clone(item));
      } else if (copy instanceof Error) {
        if ("cause" in value) Object.defineProperty(copy, "cause", { value: clone(value.cause), writable: true, configurable: true });
      } else if (Array.isArray(copy) || Object.getPrototypeOf(copy) === Object.prototype) {
        for (const key of Object.keys(value)) {
          // Assigning would take the key "__proto__" for the prototype.
          Object.defineProperty(copy, key, { value: clone(value[key]), writable: true, enumerable: true, configurable: true });
        }
      }
      return copy;
    };
    const copy = clone(original);
    for (const buffer of options?.transfer ?? []) buffer.transfer();
    return copy;
  };
