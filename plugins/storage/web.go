package storage

import (
	"context"

	sdk "github.com/electron-stagewright/stagewright-go/plugin-sdk"
	"github.com/electron-stagewright/stagewright-go/plugin-sdk/tool"
)

// area is localStorage or sessionStorage.
type area struct {
	*config
	scope string
}

func (c *config) webTools(scope string) []tool.Tool {
	a, name := area{c, scope}, scope+"Storage"
	return []tool.Tool{
		tool.New(scope+"_get", "Read one key, or several, of the page's "+name+". A missing key is null.", tool.Query, a.get),
		tool.New(scope+"_set", "Set a key of the page's "+name+".", tool.Command, a.set),
		tool.New(scope+"_remove", "Remove a key from the page's "+name+".", tool.Destructive, a.remove),
		tool.New(scope+"_keys", "List the keys of the page's "+name+".", tool.Query, a.keys),
		tool.New(scope+"_clear", "Empty the page's "+name+".", tool.Destructive, a.clear),
	}
}

// webRequest is the Request of js/web.page.js.
type webRequest struct {
	Scope string   `json:"scope"`
	Keys  []string `json:"keys"`
	Value string   `json:"value"`
}

// place opens every reply.
type place struct {
	Scope  string `json:"scope"`
	Origin string `json:"origin"`
}

type item struct {
	Key   string  `json:"key"`
	Value *string `json:"value"`
}

type getArgs struct {
	sdk.InSession
	Key  *string  `json:"key" min:"0"`
	Keys []string `json:"keys"`
}

// got has either the one item or the items.
type got struct {
	place
	One   *item  `json:",inline"`
	Items []item `json:"items,omitzero"`
}

func (a area) get(ctx context.Context, args getArgs) (got, error) {
	keys := args.Keys
	// "" is a key like any other, unless a host has filled it in beside keys.
	single := args.Key != nil && (*args.Key != "" || len(keys) == 0)
	if single == (len(keys) > 0) {
		return got{}, tool.BadArgument.Errorf("Give exactly one of key and keys.")
	}
	if single {
		keys = []string{*args.Key}
	}
	read, err := inPage[struct {
		place
		Items []item `json:"items"`
	}](ctx, args.InSession, webScript, "get", webRequest{Scope: a.scope, Keys: keys})
	if err != nil {
		return got{}, err
	}
	for _, found := range read.Items {
		if found.Value != nil {
			*found.Value = a.shown(found.Key, *found.Value)
		}
	}
	if single {
		return got{place: read.place, One: &read.Items[0]}, nil
	}
	return got{place: read.place, Items: read.Items}, nil
}

type keyArgs struct {
	sdk.InSession
	Key string `json:"key" required:"true"`
}

type setArgs struct {
	keyArgs
	Value string `json:"value" required:"true"`
}

type keySet struct {
	place
	Set string `json:"set"`
}

func (a area) set(ctx context.Context, args setArgs) (keySet, error) {
	at, err := inPage[place](ctx, args.InSession, webScript, "set", webRequest{a.scope, []string{args.Key}, args.Value})
	return keySet{at, args.Key}, err
}

type keyRemoved struct {
	place
	Removed string `json:"removed"`
}

func (a area) remove(ctx context.Context, args keyArgs) (keyRemoved, error) {
	at, err := inPage[place](ctx, args.InSession, webScript, "remove", webRequest{Scope: a.scope, Keys: []string{args.Key}})
	return keyRemoved{at, args.Key}, err
}

type keyList struct {
	place
	Count int      `json:"count"`
	Keys  []string `json:"keys"`
}

func (a area) keys(ctx context.Context, in sdk.InSession) (keyList, error) {
	list, err := inPage[keyList](ctx, in, webScript, "keys", webRequest{Scope: a.scope})
	list.Count = len(list.Keys)
	return list, err
}

type areaCleared struct {
	place
	Cleared bool `json:"cleared"`
}

func (a area) clear(ctx context.Context, in sdk.InSession) (areaCleared, error) {
	at, err := inPage[place](ctx, in, webScript, "clear", webRequest{Scope: a.scope})
	return areaCleared{at, true}, err
}
