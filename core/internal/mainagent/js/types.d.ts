/** What a module gets from the agent. Everything done through it is undone when the module is unloaded. */
export interface Agent {
  /** Serves a method that the server calls. A thrown error fails that call, and its `data` goes with it. */
  handle(method: string, handler: (params: any) => unknown): void;
  /** Runs a method that another module serves. */
  call(method: string, params?: object): any;
  /** Sends an event to the server. */
  emit(method: string, params?: object): void;
  /** Blocks the main process until the server answers. Only launched apps can ask. */
  ask(method: string, params?: object): any;
  /** Replaces a function. If the app has since wrapped or copied the replacement, unloading makes it pass through. */
  patch<T extends object, K extends keyof T>(owner: T, key: K, wrap: (original: T[K]) => T[K]): void;
  /** Adds a listener. */
  on(emitter: NodeJS.EventEmitter, event: string, listener: (...args: any[]) => void): void;
  /** Runs when the module is unloaded, the latest registration first. */
  onUnload(teardown: () => void): void;
}

/** The export of a module. */
export type Install<Config = any> = (agent: Agent, config: Config) => void;

export interface Module {
  name: string;
  source: string;
  config?: unknown;
}

/** Where the server listens: an inherited descriptor, or the path of a socket or named pipe. */
export interface Channels {
  calls: number | string;
  asks?: number | string;
}
