package production_test

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"testing"
)

const (
	contents = "Notes.app/Contents/"
	handler  = contents + "Frameworks/Electron Framework.framework/Versions/A/Helpers/chrome_crashpad_handler"
	identity = `<key>CFBundleIdentifier</key><string>org.example.notes</string><key>CFBundleShortVersionString</key><string>1.2.0</string>
		<key>CFBundleVersion</key><string>7</string><key>CFBundleName</key><string>Notes</string><key>CFBundleExecutable</key><string>Notes</string>`
)

func plist(members string) string {
	return `<?xml version="1.0" encoding="UTF-8"?><plist version="1.0"><dict>` + members + `</dict></plist>`
}

func schemes(names ...string) string {
	return plist(identity + `<key>CFBundleURLTypes</key><array><dict><key>CFBundleURLSchemes</key><array><string>` +
		strings.Join(names, "</string><string>") + `</string></array></dict></array>`)
}

func newBundle(t *testing.T) workshop {
	w := newWorkshop(t)
	w.write(files{
		contents + "Info.plist": schemes("Notes", "notes-beta"), contents + "MacOS/Notes": "", handler: "",
		contents + "Resources/app-update.yml": "\uFEFFprovider: github\r\n\r\nowner: 'example' # the account\r\nrepo: notes\r\ntoken: hunter2\r\n",
	})
	return w
}

func TestBundleFiles(t *testing.T) {
	w := newBundle(t)
	w.validate("Notes.app").lacks("hunter2").
		want("bundle-structure", "pass").
		want("info-plist", "pass", `org.example.notes v1.2.0 (build 7) "Notes"`).
		want("protocol-schemes", "pass", "notes, notes-beta").
		want("updater-feed", "pass", "provider=github owner=example repo=notes").
		want("crash-reporter", "pass", "Versions/A/Helpers")

	const info, feed = contents + "Info.plist", contents + "Resources/app-update.yml"
	for _, c := range []struct{ file, content, id, status, says string }{
		{info, "\uFEFF" + plist(identity), "info-plist", "pass", "v1.2.0"},
		{info, plist(identity)[:90], "info-plist", "fail", "cannot be read"},
		{info, `<plist><array/></plist>`, "info-plist", "fail", "not a dictionary"},
		{info, plist(""), "info-plist", "fail", "CFBundleIdentifier is missing"},
		{info, plist(strings.Replace(identity, "org.example.notes", "notes", 1)), "info-plist", "fail", "reverse-DNS"},
		{info, plist(strings.ReplaceAll(identity, ">Notes<", ">../Info.plist<")), "info-plist", "fail", "names no file"},
		{info, plist(identity), "protocol-schemes", "pass", "no URL schemes"},
		{info, schemes("notes", "NOTES"), "protocol-schemes", "fail", "twice"},
		{info, schemes("https"), "protocol-schemes", "fail", "system"},
		{info, schemes("1notes"), "protocol-schemes", "fail", "not a valid"},
		{info, schemes(strings.Split("abcdefghij", "")...), "protocol-schemes", "pass", "h (+2 more)"},
		{feed, "provider: generic\nurl: https://me:hunter2@example.org/u?token=hunter2", "updater-feed", "pass", "https://example.org/u"},
		{feed, "provider: generic\nurl: http://example.org", "updater-feed", "fail", "https"},
		{feed, "provider: GitHub", "updater-feed", "unknown", "case-sensitive"},
		{feed, "provider: s3", "updater-feed", "fail", "needs bucket"},
		{feed, "\n", "updater-feed", "fail", "no provider"},
		{feed, "hunter2", "updater-feed", "fail", "not a YAML mapping"},
		{feed, strings.Repeat("#", 300<<10), "updater-feed", "fail", "256 KiB"},
	} {
		w.write(files{c.file: c.content})
		w.validate("Notes.app", "--checks", c.id).want(c.id, c.status, c.says).lacks("hunter2")
	}

	w.must(os.Chmod(w.path(handler), 0o600))
	w.must(os.Remove(w.path(feed)))
	w.must(os.Remove(w.path(contents + "MacOS/Notes")))
	w.validate("Notes.app").want("crash-reporter", "fail", "not executable").want("updater-feed", "unknown").want("bundle-structure", "fail")
}

func TestArchiveIsHeldToTheHashInThePlist(t *testing.T) {
	w := newBundle(t)
	const archive = contents + "Resources/app.asar"
	w.write(files{"src/main.js": "first"})
	w.pack("src", archive)
	packed := []byte(w.read(archive))
	index := packed[16 : 16+binary.LittleEndian.Uint32(packed[12:])]
	w.write(files{contents + "Info.plist": plist(fmt.Sprintf(`<key>ElectronAsarIntegrity</key><dict><key>Resources/app.asar</key>
		<dict><key>algorithm</key><string>SHA256</string><key>hash</key><string>%x</string></dict></dict>`, sha256.Sum256(index)))})
	w.validate("Notes.app", "--checks", "asar").want("asar", "pass")

	w.write(files{"src/main.js": "repacked"})
	w.pack("src", archive)
	w.validate("Notes.app", "--checks", "asar").want("asar", "fail", "ElectronAsarIntegrity")
}

// Apple's tools do not exist here, so scripts stand in for them: this tests how their answers are read.
func TestAppleCommands(t *testing.T) {
	w := newBundle(t)
	t.Setenv("PATH", w.path("bin"))
	w.validate("Notes.app").want("code-signing", "unknown", "not installed").want("notarization", "unknown").want("gatekeeper", "unknown")

	const sh = "#!/bin/sh\n"
	w.write(files{
		"bin/codesign": sh + `[ "$1" = -dvvv ] && printf 'Format=app\nAuthority=Developer ID\nAuthority=Root\n' >&2; exit 0`,
		"bin/xcrun":    sh + `[ "$1 $2" = "stapler validate" ] && [ -d "$3" ]`,
		"bin/spctl":    sh + `printf 'accepted\nsource=Notarized Developer ID\n' >&2`,
	})
	w.validate("Notes.app").want("code-signing", "pass", "Authority=Developer ID").want("notarization", "pass", "source=Notarized").want("gatekeeper", "pass")

	w.write(files{
		"bin/codesign": sh + `echo 'code object is not signed at all' >&2; exit 1`,
		"bin/xcrun":    sh + `echo "Processing: $3"; echo 'does not have a ticket stapled'; exit 65`,
		"bin/spctl":    sh + `echo rejected >&2; exit 3`,
	})
	w.validate("Notes.app").want("code-signing", "fail", "not signed at all").want("notarization", "fail", "not have a ticket").want("gatekeeper", "fail", "rejected")

	w.write(files{"bin/xcrun": sh + `echo 'xcrun: error: invalid active developer path' >&2; exit 1`, "bin/spctl": sh + "exec /bin/sleep 600"})
	w.validate("Notes.app", "--checks", "notarization").want("notarization", "unknown")
	w.validate("Notes.app", "--checks", "gatekeeper", "--command-timeout-ms", "50").want("gatekeeper", "unknown", "within 50 ms")
}
