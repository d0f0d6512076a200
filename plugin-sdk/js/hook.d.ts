/** What the host hands to a hook's `install`. All that it does is undone when the hook is removed. */
export interface Hook {
  /** Sends an event, with JSON data, to the plugin's OnEvent. */
  emit(name: string, data?: unknown): void;
  /** Replaces `target[key]` with what `wrap` makes of it. */
  patch<T extends object, K extends keyof T>(target: T, key: K, wrap: (original: T[K]) => T[K]): void;
  /** Listens to an EventEmitter in the main process, or an EventTarget in a document. */
  on(target: any, event: string, listener: (...args: any[]) => void): void;
  /** Runs `undo` when the hook is removed. */
  onRemove(undo: () => void): void;
}
