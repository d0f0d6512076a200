package protocol

// The requests of the Storage capability, all about the partition of the surface aimed at:
//
//	storage.cookies       Aim, CookieFilter -> [Cookie]
//	storage.setCookie     Aim, NewCookie    -> -
//	storage.clearCookies  Aim, CookieFilter -> -
//	storage.origins       Aim               -> [OriginStorage]

// CookieFilter picks cookies. The zero value picks all.
type CookieFilter struct {
	// URL picks the cookies that a request to it would carry.
	URL  string `json:"url,omitzero"`
	Name string `json:"name,omitzero"`
}

// Cookie is a stored cookie.
type Cookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in epoch seconds, or -1 for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitzero"`
}

// NewCookie is a cookie to set. It needs a URL or a Domain.
type NewCookie struct {
	Name     string   `json:"name"              required:"true" min:"1"`
	Value    string   `json:"value"             required:"true"`
	URL      string   `json:"url,omitzero"      doc:"This or domain is needed."`
	Domain   string   `json:"domain,omitzero"`
	Path     string   `json:"path,omitzero"`
	Expires  *float64 `json:"expires,omitzero"  doc:"Epoch seconds. Default: a session cookie."`
	HTTPOnly bool     `json:"httpOnly,omitzero"`
	Secure   bool     `json:"secure,omitzero"`
	SameSite string   `json:"sameSite,omitzero" enum:"Strict,Lax,None"`
}

// OriginStorage is the localStorage of one origin.
type OriginStorage struct {
	Origin       string        `json:"origin"`
	LocalStorage []StorageItem `json:"localStorage"`
	// Unread marks an origin that was shown earlier, and whose storage could not be reached.
	Unread bool `json:"unread,omitzero"`
}

// StorageItem is one entry of Web Storage.
type StorageItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
