import type { Tail } from "../../messages";
import { html } from "../dom";

/** A scrolling copy of a bounded list. It stays at the newest row unless the user has scrolled away. */
export class Feed<T> {
  readonly element: HTMLElement;
  private readonly rows = html("ol");
  private readonly growing = html("ol", { "aria-busy": "true" });
  private readonly notice = html("p", { class: "gap muted", hidden: true });
  private following = true;

  constructor(
    attributes: Record<string, string>,
    private readonly row: (item: T) => HTMLElement,
  ) {
    const element = html("section", { ...attributes, tabindex: 0 }, this.notice, this.rows, this.growing);
    this.element = element;
    let lastTop = 0;
    element.addEventListener("scroll", () => {
      const atEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 8;
      this.following = atEnd || (this.following && element.scrollTop >= lastTop);
      lastTop = element.scrollTop;
    });
    // Images and forms change the sizes after the rows are added.
    const sizes = new ResizeObserver(() => this.follow());
    sizes.observe(element);
    sizes.observe(this.rows);
  }

  update({ added, kept, forgotten }: Tail<T>, fresh: boolean): void {
    if (fresh) {
      this.rows.replaceChildren();
      this.following = true;
    }
    this.rows.append(...added.map(this.row));
    for (let extra = this.rows.childElementCount - kept; extra > 0; extra--) this.rows.firstElementChild?.remove();
    this.notice.hidden = forgotten === 0;
    this.notice.textContent = `Only the last ${kept} are kept`;
    this.follow();
  }

  /** Shows a row after the others, in place of the last one that was given. */
  showGrowing(row?: HTMLElement): void {
    this.growing.replaceChildren(...(row ? [row] : []));
    this.follow();
  }

  /** Lets the up and down keys move through the rows' links, so that the list is one tab stop. */
  useArrowKeys(): void {
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
      event.preventDefault();
      const links = [...this.rows.querySelectorAll("button")];
      const index = links.findIndex((link) => link === document.activeElement);
      (index < 0 ? links.at(-1) : links[index + (event.key === "ArrowDown" ? 1 : -1)])?.focus();
    });
  }

  private follow(): void {
    if (this.following) this.element.scrollTop = this.element.scrollHeight;
  }
}
