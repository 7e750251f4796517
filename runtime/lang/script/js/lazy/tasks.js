// The event loop's tasks: timers, and the answers of capabilities.
(host, { Math, Promise, TypeError }) => {
  // The next task is the first.
  let tasks = [];
  const schedule = (task) => {
    let low = 0;
    for (let high = tasks.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (tasks[middle].due <= task.due) low = middle + 1;
      else high = middle;
    }
    tasks.splice(low, 0, task);
  };

  const timers = { __proto__: null };
  let lastID = 0;
  // A capability holds up the engine, though the code takes it to run in the background.
  // So a timer that is set later in the same turn counts from before the call.
  let heldUp = 0;

  return {
    setTimeout(callback, delay, ...values) {
      if (typeof callback !== "function") throw new TypeError("setTimeout: the callback is not a function");
      const id = ++lastID;
      timers[id] = () => callback(...values);
      schedule({ due: host("elapsed") - heldUp + Math.max(delay | 0, 0), id });
      return id;
    },

    clearTimeout(id) {
      delete timers[id];
    },

    __capability: (name, argument) =>
      new Promise((resolve) => {
        const start = host("elapsed");
        const answer = host("capability", name, argument);
        const due = host("elapsed");
        heldUp += due - start;
        schedule({ due, deliver: () => resolve(answer) });
      }),

    turn(withTimers) {
      const task = withTimers ? tasks.shift() : tasks.find(({ deliver }) => deliver);
      if (!task) return undefined;
      if (!withTimers) tasks = tasks.filter((other) => other !== task);
      heldUp = 0;
      const run = task.deliver ?? timers[task.id];
      if (run) {
        delete timers[task.id];
        const wait = task.due - host("elapsed");
        if (wait > 0) host("sleep", wait);
        run();
      }
      return true;
    },
  };
};
