package dispatch

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// Reply is the outcome of a call.
type Reply struct {
	OK bool
	// JSON is the envelope: the result's or the failure's fields, then ok and _meta.
	JSON codec.Raw
	// Err is the failure, or nil.
	Err    *tool.Error
	Images []Image
	// Effects are those in the envelope.
	Effects []any
}

// Fields is the envelope without _meta.
func (r Reply) Fields() codec.Raw {
	return append(slices.Clone(r.JSON[:bytes.LastIndex(r.JSON, []byte(`,"_meta":`))]), '}')
}

func isCoded(err error) bool {
	_, coded := errors.AsType[*tool.Error](err)
	return coded
}

func (c *Call) finish(result any, err error, deliverEffects bool) {
	c.mu.Lock()
	session, fields, images, effects := c.session, c.fields, c.images, c.effects
	c.fields = nil
	c.mu.Unlock()

	var body []byte
	if err == nil {
		body, err = encodeObject(result)
	}
	if err != nil {
		c.Err, fields = tool.AsError(err), nil
		if body, err = encodeObject(c.Err); err != nil {
			c.Err = tool.AsError(err)
			body, _ = encodeObject(c.Err) // Without details it cannot fail.
		}
	}
	if session != nil && deliverEffects {
		effects = append(effects, session.TakeEffects()...)
	}
	if len(effects) > 0 {
		set(&fields, "effects", effects)
		c.Parent.update(func() {
			if !c.Parent.relays {
				c.Parent.effects = append(c.Parent.effects, effects...)
			}
		})
	}
	if more, err := encodeObject(fields); err == nil {
		body = join(body, more)
	}
	if c.Parent == nil && len(body) > roomForFields {
		body = c.fit(body)
	}
	body = join(body, []byte(`{"ok":`+strconv.FormatBool(c.Err == nil)+`}`))
	c.Finished, c.Result = time.Now(), result
	c.Reply = Reply{OK: c.Err == nil, JSON: join(body, c.meta(body, session)), Err: c.Err, Images: images, Effects: effects}
}

func (c *Call) meta(body []byte, session Session) []byte {
	meta := fmt.Appendf(nil, `{"_meta":{"estimated_tokens":%d,"elapsed_ms":%d`, (utf8.RuneCount(body)+3)/4, c.Finished.Sub(c.Started).Milliseconds())
	var asked struct {
		SessionID string `json:"sessionId"`
	}
	if session != nil {
		asked.SessionID = session.ID()
	} else if c.Err != nil {
		_ = codec.Unmarshal(c.Args, &asked) // Bad arguments have no id to echo.
		asked.SessionID, _ = tool.Cut(asked.SessionID, 100)
	}
	if asked.SessionID != "" {
		meta = codec.AppendQuote(append(meta, `,"session_id":`...), asked.SessionID)
	}
	return append(meta, "}}"...)
}

func encodeObject(value any) ([]byte, error) {
	data, err := codec.Marshal(value)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the result cannot be written as JSON: %w", err)
	case string(data) == "null":
		return []byte("{}"), nil
	case data[0] != '{':
		return nil, errors.New("the result is not a JSON object")
	}
	return data, nil
}

// join appends the members of one compact JSON object to another, which it overwrites.
func join(object, more []byte) []byte {
	switch {
	case len(more) == len("{}"):
		return object
	case len(object) == len("{}"):
		return more
	}
	object[len(object)-1] = ','
	return append(object, more[1:]...)
}
