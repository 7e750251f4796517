// Runs once in each engine, before its state is saved. It installs the globals,
// and returns the functions through which a call is made.
(host) => {
  "use strict";
  // The script may declare names like these for its own use.
  const { Date, Iterator, Math, Object, Promise, Proxy, Reflect, SyntaxError, TypeError } = globalThis;
  const { defineProperty, getPrototypeOf } = Object;
  const global = globalThis;

  // A file under lazy/ is compiled on first use. It gets the globals as they are now.
  const builtIns = {};
  for (const name of Object.getOwnPropertyNames(global)) builtIns[name] = global[name];
  const loaded = { __proto__: null };
  const load = (file) => (loaded[file] ??= host("load", file)(host, builtIns, load));

  // Defines a property that becomes a plain one when it is first used, unless its object is sealed by then.
  const defer = (object, key, make) => {
    let value;
    const set = (given) => {
      make = undefined;
      Reflect.defineProperty(object, key, { value: (value = given), writable: true });
    };
    const get = () => (make && set(make()), value);
    defineProperty(object, key, { get, set, configurable: true });
  };
  for (const name of ["console", "structuredClone", "atob", "btoa", "TextEncoder", "TextDecoder", "URL", "URLSearchParams", "crypto"]) {
    defer(global, name, () => load(name));
  }
  for (const name of ["setTimeout", "clearTimeout", "__capability"]) defer(global, name, () => load("tasks")[name]);

  // A microtask that throws fails the call, as a timer does.
  const outcome = Promise.withResolvers();
  global.self = global;
  global.__name = (named) => named;
  global.performance = { now: () => host("elapsed") };
  global.queueMicrotask = (task) => {
    if (typeof task !== "function") throw new TypeError("queueMicrotask: the callback is not a function");
    Promise.resolve().then(() => void task()).catch((error) => {
      outcome.reject(error);
      throw error; // If the call has its value already, this fails it as an unhandled rejection.
    });
  };

  // The clock and the random numbers are the host's.
  Date.now = () => host("now");
  Date.prototype.constructor = global.Date = new Proxy(Date, {
    apply: () => new Date(host("now")).toString(),
    construct: (_, values, target) => Reflect.construct(Date, values.length ? values : [host("now")], target),
  });
  const { random } = Math;
  let seeded;
  Math.random = () => ((seeded ??= !host("seed")), random());

  // The engine quotes the word at which JSON.parse fails. That may be the start of a secret, which masking would miss.
  const { parse } = JSON;
  JSON.parse = (text, reviver) => {
    try {
      return parse(text, reviver);
    } catch (error) {
      if (error instanceof SyntaxError) error.message = error.message.replace(/^unexpected token: '(.).*/su, "unexpected token in JSON: '$1'");
      throw error;
    }
  };

  // The engine's own methods ignore a locale and options.
  const localize = (type, prototype, ...methods) => {
    for (const method of methods) {
      const value = function (...values) {
        return load("locale")[type](method, this, ...values);
      };
      defineProperty(prototype, method, { value, writable: true, configurable: true });
    }
  };
  localize("date", Date.prototype, "toLocaleString", "toLocaleDateString", "toLocaleTimeString");
  localize("number", Number.prototype, "toLocaleString");
  localize("bigInt", BigInt.prototype, "toLocaleString");
  localize("list", Array.prototype, "toLocaleString");
  localize("list", getPrototypeOf(Int8Array.prototype), "toLocaleString");
  localize("compare", String.prototype, "localeCompare");
  localize("changeCase", String.prototype, "toLocaleLowerCase", "toLocaleUpperCase");

  // The engine checks its stack when it calls a proxy, but not when one
  // built-in iterator steps another, so a long chain would end the process.
  for (const iterator of [[].values().drop(0), Iterator.from({}), Iterator.concat()]) {
    const shared = getPrototypeOf(iterator);
    shared.next = new Proxy(shared.next, {});
  }

  // The engine makes a built-in method when it is first read, which would be in every call.
  void [Promise.resolve, Promise.prototype.then, Function.prototype.toString, "".startsWith, [][Symbol.iterator], Reflect.defineProperty];

  return {
    // Runs the next timer or answer of a capability, and gives undefined if there is none.
    turn: (withTimers) => loaded.tasks?.turn(withTimers),

    // Runs before the script. It returns `start`, which calls the entry function
    // and gives its promise, or undefined if there is none.
    begin(argument, deferredKeys, name) {
      for (let i = 0; i < deferredKeys.length; i++) {
        const key = deferredKeys[i];
        if (key in argument) defer(argument, key, () => host("deferred", key));
      }
      const builtIn = global[name];

      // `arrow` is the script's text where that only may begin with an arrow function.
      return (declared, leading, arrow) => {
        if (declared === undefined || declared === builtIn) {
          const begins = typeof leading === "function" && (!arrow || arrow.startsWith(leading.toString()));
          declared = begins ? leading : undefined;
        }
        if (typeof declared !== "function") return undefined;
        const returned = declared(argument);
        if (typeof returned?.then === "function") Promise.resolve(returned).then(outcome.resolve, outcome.reject);
        else outcome.resolve(returned);
        return outcome.promise;
      };
    },
  };
};
