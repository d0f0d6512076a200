/** Chromium's task scheduler, which TypeScript's DOM library lacks. */
declare const scheduler: {
  postTask<T>(
    task: () => T,
    options?: { priority?: 'user-blocking' | 'user-visible' | 'background' },
  ): Promise<T>;
};
