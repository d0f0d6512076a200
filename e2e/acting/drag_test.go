package acting_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func tempFile(t *testing.T, name string, size int64) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, size); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestDragsDropsAndScrolls(t *testing.T) {
	s, app := show(t, "drags.html")

	s.OK("electron_drag", on("#handle", "targetSelector", "#slot")).Want("source", "#handle").Want("target", "#slot")
	s.OK("electron_drag", A{"from": A{"x": 10, "y": 10}, "to": A{"x": 150, "y": 60}, "steps": 4})
	s.Fail("SELECTOR_NO_MATCH", "electron_drag", once("#handle", "targetSelector", "#nowhere"))
	s.Fail("BAD_ARGUMENT", "electron_drag", on("#handle"))
	expect(t, app, "dragged 0 40 to slot true", "dragged 140 50 to slot true")

	s.OK("electron_drag", on("#card", "targetSelector", "#zone"))
	expect(t, app, "zone got card 7", "dragend copy")
	s.Fail("TYPE_NO_EFFECT", "electron_drag", on("#card", "targetSelector", "#wall"))
	expect(t, app, "dragend none")
	s.OK("electron_drag", on("#card", "targetSelector", "#far"))
	expect(t, app, "far got card 7", "dragend copy")

	file := tempFile(t, "notes é.txt", 4)
	s.OK("electron_drop_file", on("#zone", "paths", []string{file})).Want("files", 1).Want("default_prevented", true)
	s.Fail("TYPE_NO_EFFECT", "electron_drop_file", on("#wall", "paths", []string{file}))
	s.Fail("ABSOLUTE_PATH_REQUIRED", "electron_drop_file", on("#zone", "paths", []string{"notes.txt"}))
	s.Fail("FILE_NOT_FOUND", "electron_drop_file", on("#zone", "paths", []string{filepath.Dir(file)}))
	s.Fail("BAD_ARGUMENT", "electron_drop_file", on("#zone", "paths", []string{tempFile(t, "big", 6<<20)}))
	s.OK("electron_drop_file", on("#zone", "paths", []string{file}, "mimeType", "text/x-notes")).Want("default_prevented", true)
	expect(t, app, "zone got text/plain at "+file, "zone got text/x-notes at no path")
	s.OK("electron_drop_file", on("#inbox", "paths", []string{file}))
	expect(t, app, "overlay got text/plain at "+file)
	s.OK("electron_windows_list", nil).Want("count", 1)

	s.OK("electron_scroll", A{"y": 0}).Want("position.y", 0)
	s.OK("electron_scroll", on("#list", "dy", 500)).Want("before.y", 0).Want("position.y", 500).Want("position.maxY", 39960)
	s.OK("electron_get_text", on("#row")).Want("text", "Row 12")
	s.OK("electron_scroll", on("#list", "y", 4000, "dy", 40)).Want("position.y", 4040)
	s.OK("electron_hover", on("#list"))
	s.OK("electron_scroll", A{"dy": 80}).Want("dx", 0).Want("dy", 80).Want("position.y", 4120)
	s.OK("electron_get_text", on("#row")).Want("text", "Row 103")
	s.OK("electron_hover", on("#wall"))
	s.OK("electron_scroll", A{"dy": 100}).Want("position.y", 100)
	s.OK("electron_get_bbox", on("#handle")).Want("bbox.y", -100)
	s.OK("electron_scroll", on("#handle")).Want("target", "#handle")
	s.OK("electron_scroll", A{}).Want("position.y", 0)
}

func TestAWheelReportsWhereTheAppLeftThePage(t *testing.T) {
	s := harness.Start(t)
	s.Page(`<div style="height: 5000px">Log</div><script>onscroll = () => requestAnimationFrame(() => scrollTo(0, 0))</script>`)
	s.OK("electron_scroll", A{"dy": 200}).Want("position.y", 0)
}

func TestFilesStayInsideTheAppRoot(t *testing.T) {
	s := harness.Start(t, "--app-root", harness.Fixture(""))
	app := s.Launch("acting/page.js", A{"env": A{"PAGE": "forms.html"}})
	inside, outside := harness.Fixture("acting/page.js"), tempFile(t, "secret.txt", 4)
	s.Fail("BAD_ARGUMENT", "electron_set_files", on("#upload", "paths", []string{outside}))
	s.Fail("BAD_ARGUMENT", "electron_drop_file", on("#notes", "paths", []string{outside}))
	s.Fail("BAD_ARGUMENT", "electron_set_files", on("#upload", "paths", []string{inside, inside})).Has("error", "only one")
	s.Fail("BAD_ARGUMENT", "electron_set_files", on("#plain", "paths", []string{inside}))
	s.OK("electron_set_files", on("#upload", "paths", []string{inside})).Want("files", 1)
	expect(t, app, "upload "+quoted([]string{inside}))
}
