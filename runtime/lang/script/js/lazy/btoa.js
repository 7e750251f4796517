(host, { Error, Object }) =>
  function btoa(binary) {
    const text = host("btoa", `${binary}`);
    if (text === null) {
      throw Object.assign(new Error("btoa: the text has a character above U+00FF"), { name: "InvalidCharacterError" });
    }
    return text;
  };
