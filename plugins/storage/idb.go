package storage

import (
	"context"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/schema"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/secret"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

func (c *config) idbTools() []tool.Tool {
	return []tool.Tool{
		tool.New("idb_schema", "List the page's IndexedDB databases, or the stores and indexes of one.", tool.Query, idb[schemaArgs, idbSchema]("schema")),
		tool.New("idb_get", "Read one IndexedDB record by key, or the records of a range. With index, both address that index.", tool.Query, c.idbGet),
		tool.New("idb_keys", "List the primary keys of an IndexedDB store, or of a range.", tool.Query, idb[listArgs, idbKeys]("keys")),
		tool.New("idb_count", "Count the records of an IndexedDB store, or of a range.", tool.Query, idb[rangeArgs, idbCount]("count")),
		tool.New("idb_set", "Add or replace an IndexedDB record. key is for a store without a keyPath.", tool.Destructive, idb[putArgs, idbPut]("put")),
		tool.New("idb_delete", "Delete an IndexedDB record.", tool.Destructive, idb[deleteArgs, idbDeleted]("remove")),
		tool.New("idb_clear", "Empty an IndexedDB store.", tool.Destructive, idb[storeArgs, idbCleared]("clear")),
	}
}

// idb is a tool whose arguments and result are those of an export of js/idb.page.js.
func idb[A interface{ in() sdk.InSession }, R any](fn string) func(context.Context, A) (R, error) {
	return func(ctx context.Context, a A) (R, error) { return inPage[R](ctx, a.in(), idbScript, fn, a) }
}

// key is an IndexedDB key that JSON can spell.
type key struct{ value any }

// Schema implements schema.Describer.
func (key) Schema() *schema.Schema {
	part := []*schema.Schema{{Type: "string"}, {Type: "number"}}
	return &schema.Schema{AnyOf: []*schema.Schema{part[0], part[1], {Type: "array", Items: &schema.Schema{AnyOf: part}}}}
}

// MarshalJSON implements json.Marshaler.
func (k key) MarshalJSON() ([]byte, error) { return codec.Marshal(k.value) }

// UnmarshalJSON implements json.Unmarshaler.
func (k *key) UnmarshalJSON(data []byte) error { return codec.Unmarshal(data, &k.value) }

type keyRange struct {
	Lower     *key `json:"lower,omitzero"`
	Upper     *key `json:"upper,omitzero"`
	LowerOpen bool `json:"lowerOpen"`
	UpperOpen bool `json:"upperOpen"`
}

type idbArgs struct{ sdk.InSession }

func (a idbArgs) in() sdk.InSession { return a.InSession }

type schemaArgs struct {
	idbArgs
	Database string `json:"database,omitzero" min:"1"`
}

type storeArgs struct {
	idbArgs
	Database string `json:"database" required:"true" min:"1"`
	Store    string `json:"store"    required:"true" min:"1"`
}

type rangeArgs struct {
	storeArgs
	Index string    `json:"index,omitzero"`
	Range *keyRange `json:"range,omitzero"`
}

type listArgs struct {
	rangeArgs
	Limit int `json:"limit,omitzero" above:"0" doc:"Default 1000."`
}

type idbGetArgs struct {
	listArgs
	Key *key `json:"key,omitzero"`
}

type putArgs struct {
	storeArgs
	Value codec.Raw `json:"value" required:"true"`
	Key   *key      `json:"key,omitzero"`
}

type deleteArgs struct {
	storeArgs
	Key key `json:"key" required:"true"`
}

type idbSchema struct {
	Origin    string `json:"origin"`
	Databases []struct {
		Name    string `json:"name"`
		Version uint64 `json:"version"`
	} `json:"databases,omitzero"`
	Database string `json:"database,omitzero"`
	Stores   []struct {
		Name          string    `json:"name"`
		KeyPath       codec.Raw `json:"keyPath"`
		AutoIncrement bool      `json:"autoIncrement"`
		Indexes       []string  `json:"indexes"`
	} `json:"stores,omitzero"`
}

type idbKeys struct {
	Origin    string      `json:"origin"`
	Count     int         `json:"count"`
	Keys      []codec.Raw `json:"keys"`
	Truncated bool        `json:"truncated"`
}

type idbCount struct {
	Origin string `json:"origin"`
	Count  int    `json:"count"`
}

type idbPut struct {
	Origin string    `json:"origin"`
	Key    codec.Raw `json:"key"`
}

type idbDeleted struct {
	Origin  string    `json:"origin"`
	Deleted codec.Raw `json:"deleted"`
}

type idbCleared struct {
	Origin  string `json:"origin"`
	Cleared bool   `json:"cleared"`
}

// idbRecords has Record, which may be null, when a key was asked for, and else the other two.
type idbRecords struct {
	Origin    string      `json:"origin"`
	Record    codec.Raw   `json:"record,omitzero"`
	Records   []codec.Raw `json:"records,omitzero"`
	Truncated *bool       `json:"truncated,omitzero"`
}

func (c *config) idbGet(ctx context.Context, a idbGetArgs) (idbRecords, error) {
	if a.Key != nil && a.Range != nil && (a.Range.Lower != nil || a.Range.Upper != nil) {
		return idbRecords{}, tool.BadArgument.Errorf("Give key or range, not both.")
	}
	request := struct {
		idbGetArgs
		// Mask stands in for each value, which then never leaves the page.
		Mask string `json:"mask,omitzero"`
		Room int    `json:"room"`
	}{idbGetArgs: a, Room: tool.MaxReplyChars - 2000}
	if c.RedactValues {
		request.Mask = secret.Redacted
	}
	if a.Limit != 0 {
		request.Room = maxRecordChars
	}
	return inPage[idbRecords](ctx, a.InSession, idbScript, "get", request)
}

// maxRecordChars bounds a read whose caller has lifted the reply's limit.
const maxRecordChars = 16 << 20
