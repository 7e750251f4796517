// Runs before the script. It installs the globals and returns `start`, which
// calls the entry function and gives its promise, or undefined if there is none.
(argumentJSON, name) => {
  const global = globalThis;
  const { defineProperty } = Object;
  const evaluate = eval;

  // Each of these is compiled on first use. Code given to eval has a file name
  // of its own, so an error thrown there is reported at the script's line.
  for (const key of ["console", "structuredClone", "atob", "btoa", "TextEncoder", "TextDecoder"]) {
    const set = (value) => defineProperty(global, key, { value, writable: true });
    const get = () => set(evaluate(__host("source", key)))[key];
    defineProperty(global, key, { get, set, configurable: true });
  }
  global.self = global;
  global.__name = (named) => named;
  global.queueMicrotask = (task) => void Promise.resolve().then(() => task());

  // The engine checks its stack when it calls a proxy, but not when one
  // built-in iterator steps another, so a long chain would end the process.
  for (const iterator of [[].values().drop(0), Iterator.from({}), Iterator.concat()]) {
    const shared = Object.getPrototypeOf(iterator);
    shared.next = new Proxy(shared.next, {});
  }

  const argument = Promise.resolve(JSON.parse(argumentJSON));
  const builtIn = global[name];

  // `arrow` is the script's text where that only may begin with an arrow function.
  return (declared, leading, arrow) => {
    if (declared === undefined || declared === builtIn) {
      const begins = typeof leading === "function" && (!arrow || arrow.startsWith(leading.toString()));
      declared = begins ? leading : undefined;
    }
    return typeof declared === "function" ? argument.then(declared) : undefined;
  };
};
