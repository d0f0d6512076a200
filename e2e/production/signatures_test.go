package production_test

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

const installer = `<Wix xmlns="http://schemas.microsoft.com/wix/2006/wi">
<Product Id="*" Name="Notes" Language="1033" Version="1.0.0" Manufacturer="ORIGINAL-TEXT" UpgradeCode="0E1F3B7A-52C4-4F0B-9C55-3D7A1B2C4E6F">
<Package InstallerVersion="200" Compressed="yes"/><Directory Id="TARGETDIR" Name="SourceDir"/>
</Product></Wix>`

func TestAuthenticode(t *testing.T) {
	w := newWorkshop(t)
	w.write(files{"payload": "ORIGINAL-TEXT", "notes.wxs": installer, "text.exe": "not a program", "text.msi": "nor this"})
	w.run("ld -m i386pep -b binary payload -o plain.exe")
	w.run("wixl -o plain.msi notes.wxs")
	const certificate = "openssl req -x509 -nodes -days 2 -newkey rsa:2048"
	const issued = certificate + " -CA root.pem -CAkey root.key -addext basicConstraints=CA:false"
	w.run(certificate + " -subj /CN=Root -keyout root.key -out root.pem")
	w.run(issued + " -subj /CN=Publisher -addext extendedKeyUsage=codeSigning -keyout code.key -out code.pem")
	w.run(issued + " -subj /CN=Website -addext extendedKeyUsage=serverAuth -keyout web.key -out web.pem")
	w.run(issued + " -subj /CN=Notary -addext extendedKeyUsage=critical,timeStamping -keyout tsa.key -out tsa.pem")
	_, fingerprint, _ := strings.Cut(w.run("openssl x509 -in code.pem -noout -fingerprint -sha1"), "=")
	signer := "subject=CN=Publisher; thumbprint=" + strings.ReplaceAll(strings.TrimSpace(fingerprint), ":", "")

	const id, sign = "windows-authenticode", "osslsigncode sign -h sha256 -certs code.pem -key code.key"
	for _, ext := range []string{".exe", ".msi"} {
		w.run(sign + " -in plain" + ext + " -out signed" + ext)
		w.tamper("signed"+ext, "tampered"+ext, "ORIGINAL-TEXT", "MODIFIED-TEXT")
		w.write(files{"short" + ext: w.read("signed" + ext)[:1500]})

		t.Setenv("SSL_CERT_FILE", "")
		if w.validate("signed"+ext).want(id, "unknown", "intact", signer).Passed {
			t.Error("a run with nothing but an unknown check passed")
		}
		t.Setenv("SSL_CERT_FILE", w.path("root.pem"))
		if !w.validate("signed"+ext).want(id, "pass", signer).Passed {
			t.Error("a trusted signature did not pass")
		}
		w.validate("plain"+ext).want(id, "fail", "not signed")
		w.validate("tampered"+ext).want(id, "fail", "changed after")
		w.validate("short"+ext).want(id, "fail")
		w.validate("text"+ext).want(id, "fail")
	}

	// An installer whose directory leads back to itself: by its chain of sectors, and by its tree of entries.
	word := func(at int) int { return int(binary.LittleEndian.Uint32([]byte(w.read("signed.msi"))[at:])) }
	directory, table := word(48), word(76)
	for at, value := range map[int]int{512*(table+1) + 4*directory: directory, 512*(directory+1) + 128 + 68: 1} {
		looped := []byte(w.read("signed.msi"))
		binary.LittleEndian.PutUint32(looped[at:], uint32(value))
		w.write(files{"looped.msi": string(looped)})
		w.validate("looped.msi").want(id, "fail", "loops")
	}

	w.write(files{"appended.exe": w.read("signed.exe") + "stowaway"})
	w.validate("appended.exe").want(id, "fail")
	w.run("osslsigncode sign -certs web.pem -key web.key -in plain.exe -out web.exe")
	w.validate("web.exe").want(id, "fail", "not meant for signing code")
	w.run(sign + " -TSA-certs tsa.pem -TSA-key tsa.key -in plain.exe -out stamped.exe")
	w.validate("stamped.exe").want(id, "pass")
	w.run(sign + " -TSA-certs tsa.pem -TSA-key tsa.key -TSA-time 4000000000 -in plain.exe -out late.exe")
	w.validate("late.exe").want(id, "fail", "no timestamp places")
	w.run(sign + " -add-msi-dse -in plain.msi -out extended.msi")
	w.validate("extended.msi").want(id, "pass")

	w.write(files{"win-unpacked/Notes.exe": w.read("signed.exe"), "win-unpacked/helper.exe": "MZ", "win-unpacked/resources/app/main.js": ""})
	if r := w.validate("win-unpacked").want(id, "pass", signer).want("asar", "pass"); r.ArtifactType != "windows-unpacked" {
		t.Errorf("the folder was taken for %s", r.ArtifactType)
	}
	w.validate("signed.exe", "--checks", "appimage-signature,gatekeeper").want("appimage-signature", "unknown").want("gatekeeper", "unknown")
}

// The image is put together and signed as appimagetool does it: GnuPG signs the hex digest of the
// file, and the signature and the public key then go into sections that held zeros.
func TestAppImage(t *testing.T) {
	w := newWorkshop(t)
	runtime, err := exec.LookPath("true")
	w.must(err)
	w.write(files{"sig": string(make([]byte, 1024)), "key": string(make([]byte, 8192)), "gpg/gpg.conf": "batch\narmor\n"})
	w.run("objcopy --add-section .sha256_sig=sig --add-section .sig_key=key", runtime, "runtime")
	unsigned := w.read("runtime") + "hsqs ORIGINAL-TEXT"

	t.Setenv("GNUPGHOME", w.path("gpg"))
	t.Cleanup(func() { w.run("gpgconf --kill gpg-agent") })
	w.write(files{"digest": fmt.Sprintf("%x", sha256.Sum256([]byte(unsigned)))})
	w.run("gpg --passphrase= --quick-generate-key Publisher rsa2048 sign")
	w.run("gpg --passphrase= --quick-generate-key Stranger ed25519 sign")
	signature := w.run("gpg --local-user Publisher --textmode --detach-sign --output - digest")
	embed := func(signature, key string) string {
		image := []byte(unsigned)
		parsed, err := elf.NewFile(bytes.NewReader(image))
		w.must(err)
		copy(image[parsed.Section(".sha256_sig").Offset:], signature)
		copy(image[parsed.Section(".sig_key").Offset:], key)
		return string(image)
	}
	w.write(files{
		"signed.AppImage":   embed(signature, w.run("gpg --export Publisher")),
		"stranger.AppImage": embed(signature, w.run("gpg --export Stranger")),
		"keyless.AppImage":  embed(signature, ""),
		"unsigned.appimage": unsigned,
		"text.AppImage":     "#!/bin/sh",
	})
	w.tamper("signed.AppImage", "tampered.AppImage", "ORIGINAL-TEXT", "MODIFIED-TEXT")

	const id = "appimage-signature"
	w.validate("signed.AppImage").want(id, "pass", "Publisher")
	w.validate("tampered.AppImage").want(id, "fail", "changed after")
	w.validate("unsigned.appimage").want(id, "fail", "not signed")
	w.validate("text.AppImage").want(id, "fail", "not an AppImage")
	w.validate("stranger.AppImage").want(id, "unknown")
	w.validate("keyless.AppImage").want(id, "unknown")
}
