(host, { Error, Object }) =>
  function atob(text) {
    const binary = host("atob", `${text}`);
    if (binary === null) {
      throw Object.assign(new Error("atob: the text is not valid base64"), { name: "InvalidCharacterError" });
    }
    return binary;
  };
