/** What a script that `Session.Run` runs in the isolated world finds on `globalThis`. */
export interface World {
  stagewright: {
    /** The elements that a selector of the core's tools matches in this document. It throws on a bad one. */
    selectAll(selector: string): Element[];
  };
}
