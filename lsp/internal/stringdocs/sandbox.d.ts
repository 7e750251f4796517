// What a board's scripts and modules have besides the language itself.

/** Messages reach the user under the node's name. */
declare var console: Record<"log" | "info" | "debug" | "warn" | "error" | "dir" | "table" | "trace" | "group", (...values: unknown[]) => void>;
declare var self: typeof globalThis;
declare var crypto: { randomUUID(): string; getRandomValues<T extends ArrayBufferView>(array: T): T };
declare var performance: { now(): number };

declare function atob(base64: string): string;
declare function btoa(binary: string): string;
declare function structuredClone<T>(value: T): T;
declare function queueMicrotask(task: () => void): void;
declare function setTimeout(task: (...values: any[]) => void, milliseconds?: number, ...values: any[]): number;
declare function clearTimeout(timer: number | undefined): void;
/** Returns its first argument, for code bundled by esbuild. */
declare function __name<T>(value: T, name: string): T;

declare class TextEncoder {
  encode(text?: string): Uint8Array;
}

declare class TextDecoder {
  constructor(encoding?: string, options?: { fatal?: boolean; ignoreBOM?: boolean });
  decode(bytes?: ArrayBuffer | ArrayBufferView): string;
}

declare class URL {
  constructor(url: string | URL, base?: string | URL);
  static canParse(url: string, base?: string): boolean;
  href: string;
  readonly origin: string;
  protocol: string;
  username: string;
  password: string;
  host: string;
  hostname: string;
  port: string;
  pathname: string;
  search: string;
  readonly searchParams: URLSearchParams;
  hash: string;
}

declare class URLSearchParams {
  constructor(from?: string | Record<string, string> | Iterable<[string, string]>);
  readonly size: number;
  append(name: string, value: string): void;
  delete(name: string, value?: string): void;
  get(name: string): string | null;
  getAll(name: string): string[];
  has(name: string, value?: string): boolean;
  set(name: string, value: string): void;
  sort(): void;
  forEach(visit: (value: string, name: string) => void): void;
  keys(): IterableIterator<string>;
  values(): IterableIterator<string>;
  entries(): IterableIterator<[string, string]>;
  [Symbol.iterator](): IterableIterator<[string, string]>;
}

/** Takes a component's inputs and gives its outputs. A failure is given as `$error`, and is not thrown. */
type Capability = (inputs: Record<string, unknown>) => Promise<Record<string, any> & { $error?: string }>;

declare module "@*" {
  const capability: Capability;
  export default capability;
}

declare module "breadboard:capabilities" {
  export const fetch: Capability, secrets: Capability, invoke: Capability, output: Capability, describe: Capability;
}
