/** What every built-in module is told. */
export interface Config {
  /** The server started this app, and reads its output. */
  launched: boolean;
  /** Dialogs and menus wait for the server instead of a person. */
  hold: boolean;
  /** A page's beforeunload handler is overruled. */
  leavePages: boolean;
  /** The source of the module itself, for renderers. */
  preload?: string;
}

/** The answer to a held dialog. With neither paths nor a button, it is cancelled. */
export interface Answer {
  paths?: string[];
  button?: number;
  checkbox?: boolean;
}

/** A menu item as callers see it. */
export interface Item {
  label: string;
  type: string;
  role?: string;
  accelerator?: string;
  enabled: boolean;
  visible: boolean;
  checked?: boolean;
  submenu?: Item[];
}
