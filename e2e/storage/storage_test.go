package storage_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

type A = harness.A

type shop struct {
	*harness.App
	site, otherSite string
}

func launch(t *testing.T, flags ...string) (*harness.Server, shop) {
	t.Helper()
	serve := func() string {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.ServeFile(w, r, harness.Fixture("storage/page.html"))
		}))
		t.Cleanup(site.Close)
		return site.URL
	}
	app := shop{site: serve(), otherSite: serve()}
	s := harness.Start(t, append(flags, "--plugin", "storage")...)
	app.App = s.Launch("storage/app.js", A{"env": A{"SITE": app.site, "OTHER_SITE": app.otherSite}})
	app.Saw("ready main", "ready sibling", "ready stranger")
	s.OK("electron_switch_window", A{"index": 0})
	return s, app
}

// report has the page say what it finds in its own storage.
func (app shop) report(s *harness.Server, line string) {
	app.Forget()
	s.OK("electron_click", A{"selector": "#report"})
	app.After("cookies ")
	app.Saw(line)
}

func TestCookiesAndSnapshotsNeedNoEvalAndKeepToThePartition(t *testing.T) {
	t.Parallel()
	s, app := launch(t)
	s.Fail("BAD_ARGUMENT", "storage_local_keys", nil).Has("next_actions", "--allow-eval=renderer")
	if disabled := strings.Count(s.OK("electron_plugins", nil).Text(), `"disabled"`); disabled != 17 {
		t.Errorf("%d tools are disabled, want 17", disabled)
	}

	s.OK("storage_cookies", nil).Want("count", 0)
	s.OK("storage_set_cookie", A{"name": "sid", "value": "hunter2", "url": app.site, "httpOnly": true, "sameSite": "Strict"}).Want("set", "sid")
	s.OK("storage_set_cookie", A{"name": "sid", "value": "", "domain": "shop.test", "secure": true})
	s.OK("storage_set_cookie", A{"name": "cart", "value": "3", "url": app.site, "path": "/cart"})
	s.OK("storage_set_cookie", A{"name": "hour", "value": "1", "url": app.site, "expires": 3600}).Has("warning", "deleted")
	for _, bad := range []A{{}, {"url": "file:///a"}, {"url": "nonsense"}, {"url": app.site, "name": "a;b"}, {"url": app.site, "sameSite": "None"}} {
		if bad["value"] = "1"; bad["name"] == nil {
			bad["name"] = "bad"
		}
		s.Fail("BAD_ARGUMENT", "storage_set_cookie", bad)
	}
	app.report(s, "cookies cart=3,sid=,sid=hunter2 | elsewhere=1")
	s.OK("storage_cookies", A{"name": "sid"}).Want("count", 2).Want("cookies.1.path", "/")
	s.OK("storage_cookies", A{"url": app.site}).Want("cookies", []A{
		{"name": "sid", "value": "[redacted]", "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": true, "secure": false, "sameSite": "Strict"},
	})

	s.OK("storage_snapshot", nil).Lacks("", "hunter2", "stranger", "elsewhere").Want("cookies.2.name", "sid").Want("origins", []A{
		{"origin": app.site, "localStorage": []A{{"name": "authToken", "value": "[redacted]"}, {"name": "role", "value": "main"}}},
		{"origin": app.otherSite, "localStorage": []A{{"name": "role", "value": "sibling"}}},
	})

	s.OK("electron_click", A{"selector": "#leave"})
	app.Saw("left")
	windows := s.OK("electron_windows_list", nil).Get("count")
	s.OK("storage_snapshot", nil).Want("effects", nil).Want("origins.2", nil).
		Want("origins.0", A{"origin": app.otherSite, "localStorage": []A{{"name": "role", "value": "sibling"}}})
	s.OK("electron_windows_list", nil).Want("count", windows).Want("effects", nil)

	s.OK("storage_clear_cookies", A{"name": "sid", "url": app.site + "/cart"}).Want("cleared", "sid")
	app.report(s, "cookies cart=3,sid= | elsewhere=1")
	s.OK("storage_clear_cookies", nil).Want("cleared", "all")
	app.report(s, "cookies  | elsewhere=1")
}

func TestWebStorageAndIndexedDB(t *testing.T) {
	t.Parallel()
	s, app := launch(t, "--allow-eval=renderer")
	const hostile = `"});saw('injected')//</script>`
	s.OK("storage_local_set", A{"key": "theme", "value": hostile}).Want("set", "theme").Want("scope", "local").Want("origin", app.site)
	s.OK("storage_local_set", A{"key": "length", "value": ""})
	s.OK("storage_session_set", A{"key": "step", "value": "2"}).Want("scope", "session")
	s.OK("storage_local_get", A{"key": "theme"}).Want("key", "theme").Want("value", hostile).Want("items", nil)
	s.OK("storage_session_get", A{"key": "theme"}).Has("", `"value":null`)
	s.OK("storage_local_get", A{"key": "", "keys": []string{"authToken", "length", "absent"}}).Want("key", nil).
		Want("items", []A{{"key": "authToken", "value": "[redacted]"}, {"key": "length", "value": ""}, {"key": "absent", "value": nil}})
	s.Fail("BAD_ARGUMENT", "storage_local_get", nil)
	s.Fail("BAD_ARGUMENT", "storage_local_get", A{"key": "a", "keys": []string{"b"}})
	s.OK("storage_local_keys", nil).Want("keys", []string{"authToken", "length", "role", "theme"}).Want("count", 4)

	items := func(more A) A { more["database"], more["store"] = "shop", "items"; return more }
	s.OK("storage_idb_schema", nil).Want("databases", []A{{"name": "shop", "version": 3}}).Want("stores", nil)
	s.OK("storage_idb_schema", A{"database": "shop"}).Has("stores.1", `"keyPath":null`).Want("databases", nil).
		Want("stores.0", A{"name": "items", "keyPath": "id", "autoIncrement": false, "indexes": []string{"bySku"}})
	s.OK("storage_idb_get", items(A{"key": 2})).Want("record", A{"key": 2, "value": A{"id": 2, "sku": "b"}}).Want("truncated", nil)
	s.OK("storage_idb_get", items(A{"key": "2"})).Has("", `"record":null`)
	s.OK("storage_idb_get", items(A{"key": "a", "index": "bySku"})).Want("record.key", 3)
	s.OK("storage_idb_get", items(A{"range": A{"lower": 1, "lowerOpen": true}, "limit": 1})).Want("records.0.key", 2).Want("truncated", true)
	s.OK("storage_idb_get", items(A{"limit": 3})).Want("records.2.key", 3).Want("truncated", false)
	s.OK("storage_idb_get", items(A{"range": A{"lower": 9}})).Want("records", []A{})
	s.OK("storage_idb_keys", items(A{"index": "bySku", "range": A{"upper": "b"}})).Want("keys", []int{3, 2}).Want("count", 2).Want("truncated", false)
	s.OK("storage_idb_count", items(A{"range": A{"lower": 1, "upper": 3, "upperOpen": true}})).Want("count", 2)
	s.OK("storage_idb_get", A{"database": "shop", "store": "loose", "key": []any{"odd", 1}}).Want("record.value", A{
		"twice": []A{{"n": 1}, {"n": 1}}, "nothing": nil, "nan": A{"__type": "Number", "value": "NaN"},
		"map":  A{"__type": "Map", "entries": [][]A{{{"n": 1}, {"__type": "Set", "values": []A{{"__type": "BigInt", "value": "1"}}}}}},
		"date": "1970-01-01T00:00:00.000Z", "blob": A{"__type": "Blob", "byteLength": 3},
		"bytes": A{"__type": "Uint16Array", "byteLength": 4}, "self": A{"__type": "Circular"},
	})
	log := A{"database": "shop", "store": "log"}
	s.OK("storage_idb_get", log).Want("truncated", true).Want("reply_cut", nil).Want("records.300.key", 301)
	s.OK("storage_idb_keys", log).Want("count", 1000).Want("truncated", true)
	s.OK("storage_idb_clear", log).Want("cleared", true)
	s.OK("storage_idb_count", log).Want("count", 0)
	s.OK("storage_idb_set", A{"database": "shop", "store": "log", "value": nil}).Want("key", 1201)
	s.OK("storage_idb_set", A{"database": "shop", "store": "loose", "key": "p", "value": A{"__proto__": A{"a": 1}}})
	s.OK("storage_idb_get", A{"database": "shop", "store": "loose", "key": "p"}).Want("record.value.__proto__.a", 1)

	s.OK("storage_idb_set", items(A{"key": 99, "value": A{"id": 4, "sku": "d"}})).Want("key", 4)
	s.OK("storage_idb_delete", items(A{"key": 1})).Want("deleted", 1)
	s.OK("storage_idb_delete", items(A{"key": 77}))
	s.Fail("BAD_ARGUMENT", "storage_idb_get", items(A{"key": 1, "range": A{"lower": 1}}))
	s.Fail("storage.NOT_FOUND", "storage_idb_count", A{"database": "absent", "store": "items"}).Has("error", "shop")
	s.Fail("storage.NOT_FOUND", "storage_idb_set", A{"database": "shop", "store": "absent", "value": 1}).Has("error", "items, log, loose")
	s.Fail("storage.ACCESS_FAILED", "storage_idb_set", items(A{"value": A{"id": 5, "sku": "d"}})).Has("error", "ConstraintError")
	s.Fail("storage.ACCESS_FAILED", "storage_idb_set", A{"database": "shop", "store": "loose", "value": 1})
	s.Fail("storage.ACCESS_FAILED", "storage_idb_keys", items(A{"index": "absent"}))
	s.Fail("storage.ACCESS_FAILED", "storage_idb_count", items(A{"range": A{"lower": 3, "upper": 1}}))
	const kept = ` [{"id":2,"sku":"b"},{"id":3,"sku":"a"},{"id":4,"sku":"d"}] shop`
	app.report(s, "report "+hostile+" 2"+kept)

	s.OK("storage_local_remove", A{"key": "theme"}).Want("removed", "theme")
	s.OK("storage_session_clear", nil).Want("cleared", true)
	app.report(s, "report  "+kept)
	s.OK("storage_local_keys", nil).Want("count", 3)

	// Our connection neither blocks the app's upgrade nor outlives the database.
	s.OK("electron_click", A{"selector": "#upgrade"})
	app.Saw("upgraded")
	s.Fail("storage.NOT_FOUND", "storage_idb_count", log)
	s.OK("storage_idb_count", items(A{})).Want("count", 3)
	s.OK("electron_click", A{"selector": "#wipe"})
	app.Saw("wiped")
	s.Fail("storage.NOT_FOUND", "storage_idb_count", items(A{})).Has("error", "no database shop")

	// A sandboxed frame has an opaque origin, and so no storage.
	for _, surface := range s.OK("electron_surfaces_list", nil).List("surfaces") {
		if surface.Str("kind") == "frame" {
			s.OK("electron_switch_surface", A{"surfaceId": surface.Str("id")})
		}
	}
	s.Fail("storage.ACCESS_FAILED", "storage_local_keys", nil).Has("error", "SecurityError")
	s.Fail("storage.ACCESS_FAILED", "storage_idb_schema", nil)
}

func TestTheConfigRevealsAndMasks(t *testing.T) {
	t.Parallel()
	s, app := launch(t, "--allow-eval=renderer", "--plugin-config", `storage={"revealValues":true,"redactValues":true}`)
	s.OK("storage_set_cookie", A{"name": "sid", "value": "hunter2", "url": app.site})
	s.OK("storage_snapshot", nil).Want("cookies.0.value", "hunter2").Want("origins.0.localStorage.0.value", "hunter2")
	s.OK("storage_local_get", A{"key": "authToken"}).Want("value", "hunter2")
	s.OK("storage_idb_get", A{"database": "shop", "store": "items", "key": 1}).Want("record", A{"key": 1, "value": "[redacted]"})
	s.OK("storage_idb_get", A{"database": "shop", "store": "items"}).Lacks("records", "sku")
}
