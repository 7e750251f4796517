type Attributes = Record<string, string | number | boolean | undefined>;
type Child = Node | string | false | undefined;

/** Makes an element. Strings become text nodes, which is the only way in which a board's text gets into a page. */
export function html<K extends keyof HTMLElementTagNameMap>(tag: K, attributes: Attributes = {}, ...children: Child[]): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children.filter((child) => child !== undefined && child !== false));
  return element;
}

export function button(label: string, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}

/** Sets the options of a menu. If they are the same it is left alone, since a change would close it. */
export function setOptions(menu: HTMLSelectElement, options: { value: string; text: string }[], selected: string): void {
  const same = menu.length === options.length && options.every(({ value, text }, i) => menu.item(i)?.value === value && menu.item(i)?.textContent === text);
  if (!same) menu.replaceChildren(...options.map(({ value, text }) => html("option", { value }, text)));
  if (menu.value !== selected) menu.value = selected;
}
