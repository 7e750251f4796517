(_host, _builtIns, load) => load("query").URLSearchParams;
