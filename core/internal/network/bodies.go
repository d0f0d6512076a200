package network

import (
	"context"
	"encoding/base64"

	cdpnetwork "github.com/chromedp/cdproto/network"

	"github.com/electron-stagewright/stagewright-go/core/internal/devtools"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/protocol"
)

// bodyOf reads a body, or returns nil if it cannot. It reads no bytes unless wantsText.
type bodyOf func(ctx context.Context, wantsText bool) *protocol.Body

func requestBody(cdp *devtools.Session, id string, r request) bodyOf {
	if !r.HasPostData {
		return nil
	}
	return func(ctx context.Context, _ bool) *protocol.Body {
		var data []byte
		whole := len(r.Entries) > 0
		for _, entry := range r.Entries {
			data, whole = append(data, entry.Bytes...), whole && entry.Bytes != nil
		}
		if !whole { // It is large, or a Blob.
			data = ask(ctx, cdp, cdpnetwork.CommandGetRequestPostData, id)
		}
		if len(data) == 0 {
			return nil
		}
		return &protocol.Body{Head: data, Size: len(data)}
	}
}

func responseBody(cdp *devtools.Session, id string, received int) bodyOf {
	return func(ctx context.Context, wantsText bool) *protocol.Body {
		if received > bufferPerBody || (received > 0 && !wantsText) {
			return &protocol.Body{Size: received}
		}
		data := ask(ctx, cdp, cdpnetwork.CommandGetResponseBody, id)
		switch {
		case data != nil:
			return &protocol.Body{Head: data, Size: len(data)}
		case received > 0: // The renderer has let go of it.
			return &protocol.Body{Size: received}
		}
		return nil
	}
}

// ask returns a body that the renderer holds, or nil.
func ask(ctx context.Context, cdp *devtools.Session, method, id string) []byte {
	var reply struct {
		Body     string `json:"body"`
		PostData string `json:"postData"`
		Base64   bool   `json:"base64Encoded"`
	}
	if cdp.Call(ctx, method, map[string]string{"requestId": id}, &reply) != nil {
		return nil
	}
	text := reply.Body + reply.PostData
	if !reply.Base64 {
		return append([]byte{}, text...)
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil
	}
	return data
}
