package network

import (
	"cmp"
	"context"
	"slices"
	"sync"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

const (
	maxEvents = 1000
	// maxKeptBytes bounds a capture of large bodies.
	maxKeptBytes     = 32 << 20
	defaultBodyBytes = 64 << 10
)

// bodyMode is false, true or "size".
type bodyMode struct{ text, size bool }

// Schema implements schema.Describer. The quoted booleans are for hosts that send every value as text.
func (bodyMode) Schema() *schema.Schema {
	return &schema.Schema{AnyOf: []*schema.Schema{{Type: "boolean"}, {Type: "string", Enum: []any{"size", "true", "false"}}}}
}

// UnmarshalJSON implements json.Unmarshaler.
func (m *bodyMode) UnmarshalJSON(data []byte) error {
	var value any
	err := codec.Unmarshal(data, &value)
	m.text = value == true || value == "true"
	m.size = m.text || value == "size"
	return err
}

type startArgs struct {
	filterArgs
	CaptureBodies    bodyMode `json:"captureBodies"    doc:"true adds bodies; \"size\" only their sizes."`
	MaxBodyBytes     int      `json:"maxBodyBytes"     above:"0" max:"1048576" doc:"Default 65536."`
	BodyContentTypes []string `json:"bodyContentTypes" min:"1" doc:"Parts of the Content-Types whose bodies count. Default: text, JSON, XML, forms, scripts."`
}

type started struct {
	Capturing bool     `json:"capturing"`
	URLs      []string `json:"urls"`
	Methods   []string `json:"methods,omitempty"`
	Warning   string   `json:"warning,omitzero"`
}

func (a startArgs) watch() (watch sdk.NetworkWatch, err error) {
	if !a.CaptureBodies.size && (a.MaxBodyBytes != 0 || len(a.BodyContentTypes) > 0) {
		return watch, tool.BadArgument.Errorf("maxBodyBytes and bodyContentTypes have no effect without captureBodies.")
	}
	if a.CaptureBodies.size {
		if watch.BodyTypes = a.BodyContentTypes; len(watch.BodyTypes) == 0 {
			watch.BodyTypes = []string{"json", "text/", "xml", "x-www-form-urlencoded", "javascript"}
		}
	}
	if a.CaptureBodies.text {
		watch.MaxBodyBytes = cmp.Or(a.MaxBodyBytes, defaultBodyBytes)
	}
	watch.RequestFilter, err = a.filter()
	return watch, err
}

func (p *plugin) startCapture(ctx context.Context, a startArgs) (started, error) {
	watch, err := a.watch()
	if err != nil {
		return started{}, err
	}
	session, err := a.Session(ctx, sdk.Network)
	if err != nil {
		return started{}, err
	}
	return started{true, a.URLs, a.Methods, a.warning()}, p.captures.Start(session.ID, func() (c *capture, err error) {
		c = &capture{}
		c.watch, err = session.WatchNetwork(ctx, watch, func(exchange sdk.Exchange) {
			c.add(p.config.event(exchange, a.CaptureBodies.text))
		})
		return c, err
	})
}

// capture is the requests of one session.
type capture struct {
	watch *sdk.Installed

	mu sync.Mutex
	// events are encoded, which makes their size known.
	events  []codec.Raw
	bytes   int
	evicted int
	// forgiven is how many of the host's dropped events a clear has already reported.
	forgiven int
}

func (c *capture) add(e event) {
	encoded, _ := codec.Marshal(e) // It is plain data.
	c.mu.Lock()
	defer c.mu.Unlock()
	c.events, c.bytes = append(c.events, encoded), c.bytes+len(encoded)
	for len(c.events) > maxEvents || (c.bytes > maxKeptBytes && len(c.events) > 1) {
		c.bytes -= len(c.events[0])
		c.events[0] = nil
		c.events = c.events[1:]
		c.evicted++
	}
}

type readArgs struct {
	sdk.InSession
	Clear bool `json:"clear" doc:"Discard what is returned."`
	Limit int  `json:"limit" above:"0" doc:"Return this many, however long the reply."`
}

type listing struct {
	Count      int         `json:"count"`
	Events     []codec.Raw `json:"events"`
	Overflowed int         `json:"overflowed"`
	// Remaining counts the newer events that did not fit into the reply.
	Remaining int    `json:"remaining,omitzero"`
	Truncated bool   `json:"truncated,omitzero"`
	Hint      string `json:"hint,omitzero"`
}

func (p *plugin) captured(ctx context.Context, a readArgs) (listing, error) {
	c, _, err := p.captures.Of(ctx, a.InSession, sdk.Network)
	if err != nil {
		return listing{}, err
	}
	dropped, err := c.watch.Flush(ctx)
	if err != nil {
		return listing{}, err
	}
	return c.read(a, dropped), nil
}

// read never clears an event that it does not return.
func (c *capture) read(a readArgs, dropped int) listing {
	c.mu.Lock()
	defer c.mu.Unlock()
	count := min(a.Limit, len(c.events))
	if a.Limit == 0 {
		count = fitting(c.events)
	}
	list := listing{Count: count, Events: slices.Clone(c.events[:count]), Overflowed: c.evicted + max(0, dropped-c.forgiven)}
	if list.Remaining = len(c.events) - count; list.Remaining > 0 {
		list.Truncated, list.Hint = true, "Newer requests remain: pass a larger limit, or read again after clear:true."
	}
	if a.Clear {
		for _, e := range list.Events {
			c.bytes -= len(e)
		}
		c.events, c.evicted, c.forgiven = slices.Clone(c.events[count:]), 0, max(dropped, c.forgiven)
	}
	return list
}

// fitting counts the first events that fit into a reply. One that is too long by itself is left to the server's cut.
func fitting(events []codec.Raw) int {
	room := tool.MaxReplyChars - 2000
	for i, e := range events {
		if room -= len(e) + len(","); room < 0 {
			return max(i, 1)
		}
	}
	return len(events)
}

type stopped struct {
	Stopped bool `json:"stopped"`
	Events  int  `json:"events"`
}

func (p *plugin) stopCapture(ctx context.Context, a sdk.InSession) (stopped, error) {
	c, id, err := p.captures.Of(ctx, a, sdk.Network)
	if err != nil {
		return stopped{}, err
	}
	if _, err := c.watch.Flush(ctx); err != nil {
		return stopped{}, err
	}
	p.captures.Forget(id)
	err = c.watch.Remove(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	return stopped{true, len(c.events)}, err
}
