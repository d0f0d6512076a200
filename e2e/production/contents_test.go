package production_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/electron-stagewright/stagewright-go/e2e/harness"
)

func TestArchiveIntegrity(t *testing.T) {
	w := newWorkshop(t)
	w.write(files{
		"src/main.js": "ORIGINAL-TEXT", "src/main.js.map": "{}", "src/empty": "", "src/.env.example": "TOKEN=",
		"src/pem.js":       `const label = "-----BEGIN RSA PRIVATE KEY-----"; const end = "-----END RSA PRIVATE KEY-----";`,
		"src/large.bin":    strings.Repeat("x", 4<<20) + "SECOND-BLOCK",
		"src/native/a.txt": "beside the archive",
	})
	w.must(os.Symlink("main.js", w.path("src/link.js")))
	const archive = "app/resources/app.asar"
	w.pack("src", archive, "--unpack-dir", "native")
	w.validate("app").want("asar", "pass", "files=7", "source maps: main.js.map").want("fuses", "unknown")
	w.validate(archive).want("asar", "pass")

	w.write(files{archive + ".unpacked/native/a.txt": "changed afterwards"})
	w.validate("app").want("asar", "fail", "native/a.txt (changed")
	w.must(os.Remove(w.path(archive + ".unpacked/native/a.txt")))
	w.validate("app").want("asar", "fail", "native/a.txt (missing")

	w.tamper(archive, "edited.asar", "ORIGINAL-TEXT", "MODIFIED-TEXT")
	w.validate("edited.asar").want("asar", "fail", "main.js (changed")
	w.tamper(archive, "edited.asar", "SECOND-BLOCK", "second-block")
	w.validate("edited.asar").want("asar", "fail", "large.bin (changed")
	w.write(files{"short.asar": w.read(archive)[:1<<20]})
	w.validate("short.asar").want("asar", "fail", "cut short")
}

func TestSecretsAreNamedAndNeverPrinted(t *testing.T) {
	w := newWorkshop(t)
	key := w.run("openssl genpkey -algorithm ed25519")
	const app = "folder/resources/app/"
	w.write(files{
		app + "main.js":                "",
		app + "config/.env.production": "TOKEN=hunter2",
		app + "signing.txt":            strings.ReplaceAll(key, "\n", "\r\n"),
		// The key straddles the first two reads of the file.
		app + "account.json": strings.Repeat(" ", 32<<10-30) + strconv.Quote(key),
		app + "binary.key":   w.run("openssl genpkey -algorithm ed25519 -outform DER"),
	})
	w.pack(app, "packed/resources/app.asar", "--unpack", "signing.txt")
	for _, artifact := range []string{"folder", "packed"} {
		w.validate(artifact).lacks("hunter2", strings.Split(key, "\n")[1][:40]).want("asar", "fail",
			"config/.env.production (.env file)", "signing.txt (private key)", "account.json (private key)", "binary.key (private key)")
	}
}

func TestFusesOfARealElectron(t *testing.T) {
	w := newWorkshop(t)
	w.write(files{"notes/resources/app/main.js": "", "notes/chrome-sandbox": "helper"})
	w.run("cp", harness.Electron(t), "notes/notes")
	const wanted = "RunAsNode=false,OnlyLoadAppFromAsar=true"
	w.validate("notes").want("fuses", "unknown", "RunAsNode=enabled", "OnlyLoadAppFromAsar=disabled")
	w.validate("notes", "--expect-fuses", wanted).want("fuses", "fail", "RunAsNode is enabled", "OnlyLoadAppFromAsar is disabled")

	w.run("node", harness.Fixture("production/flip.js"), "notes/notes", "RunAsNode=false", "OnlyLoadAppFromAsar=true")
	w.validate("notes", "--expect-fuses", wanted).want("fuses", "pass", "RunAsNode=disabled")

	s := harness.Start(t, "--plugin", "production", "--plugin-config", `production={"expectFuses":{"RunAsNode":true}}`)
	s.OK("production_validate", harness.A{"appPath": w.path("notes"), "checks": []string{"asar", "fuses", "asar"}}).
		Want("artifact_type", "linux-unpacked").Want("passed", false).Want("summary", harness.A{"pass": 1, "fail": 1, "unknown": 0}).
		Want("checks.0.id", "fuses").Has("checks.0.detail", "RunAsNode is disabled")
}

func TestOnlyWhatIsInsideTheAppRootIsValidated(t *testing.T) {
	w := newWorkshop(t)
	w.write(files{"outside/resources/app/.env": "", "root/app/resources/app/main.js": "", "root/app/notes.exe": "", "root/shared/a.js": "", "root/a.asar": ""})
	link := func(name, target string) { w.must(os.Symlink(w.path(target), w.path(name))) }
	link("root/app/resources/app/shared", "root/shared")
	link("root/shared/loop", "root/app")
	s := harness.Start(t, "--plugin", "production", "--app-root", w.path("root"))
	s.OK("production_validate", harness.A{"appPath": w.path("root/app"), "checks": []string{"asar"}}).Want("passed", true)

	link("root/linked", "outside")
	link("root/shared/deep", "outside/resources")
	link("root/a.asar.unpacked", "outside")
	for _, name := range []string{"outside", "absent", "root/linked", "root/app", "root/app/notes.exe", "root/a.asar"} {
		s.Fail("BAD_ARGUMENT", "production_validate", harness.A{"appPath": w.path(name)}).Has("error", "outside the app root").Lacks("", ".env")
	}
}
