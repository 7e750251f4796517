(function atob(text) {
  const binary = __host("atob", `${text}`);
  if (binary === null) {
    throw Object.assign(new Error("atob: the text is not valid base64"), { name: "InvalidCharacterError" });
  }
  return binary;
});
