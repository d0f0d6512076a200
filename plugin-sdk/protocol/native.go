package protocol

// Menu is an application's, a window's or a tray's menu.
type Menu struct {
	Items []MenuItem `json:"items"`
}

// MenuItem is one item, with its label as the app wrote it.
type MenuItem struct {
	Label       string     `json:"label"`
	Type        string     `json:"type"`
	Enabled     bool       `json:"enabled"`
	Visible     bool       `json:"visible"`
	ID          string     `json:"id,omitzero"`
	Role        string     `json:"role,omitzero"`
	Accelerator string     `json:"accelerator,omitzero"`
	Checked     *bool      `json:"checked,omitzero"`
	Sublabel    string     `json:"sublabel,omitzero"`
	ToolTip     string     `json:"toolTip,omitzero"`
	Submenu     []MenuItem `json:"submenu,omitzero"`
}

// MenuClick is what came of clicking an item.
type MenuClick struct {
	Invoked bool   `json:"invoked"`
	Label   string `json:"label,omitzero"`
	// Reason is not_found, disabled, hidden, submenu, separator or no_handler.
	Reason string `json:"reason,omitzero"`
}

// Tray is an icon in the system tray.
type Tray struct {
	ID       int    `json:"id"`
	HasImage bool   `json:"hasImage"`
	ToolTip  string `json:"toolTip,omitzero"`
	Title    string `json:"title,omitzero"`
	Menu     *Menu  `json:"menu,omitzero"`
}

// TrayEvent is something that a person does to a tray.
type TrayEvent struct {
	ID    int    `json:"id" required:"true" min:"0"`
	Event string `json:"event" required:"true" enum:"click,right-click,double-click,mouse-up,mouse-down,mouse-enter,mouse-leave,balloon-click"`
}

// TrayOutcome is what came of a TrayEvent.
type TrayOutcome struct {
	// Reason is not_found or no_listener, or empty if the app heard the event.
	Reason string `json:"reason,omitzero"`
	// Tray is the state afterwards, or nil if it was destroyed or the app cannot say.
	Tray *Tray `json:"tray,omitzero"`
}

// Notification is one that the main process showed. At is epoch ms.
type Notification struct {
	Title    string `json:"title"`
	At       int64  `json:"at"`
	Body     string `json:"body,omitzero"`
	Subtitle string `json:"subtitle,omitzero"`
	Silent   bool   `json:"silent"`
	Urgency  string `json:"urgency,omitzero"`
}

// Notifications are the newest that the app has shown, oldest first.
type Notifications struct {
	// Total counts all that it has shown, kept or not.
	Total         int            `json:"total"`
	Notifications []Notification `json:"notifications"`
	// Instrumented says that the app was launched with instrumentNative.
	Instrumented bool `json:"instrumented"`
}
