package production

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugins/production/asar"
)

// inventory is what a pass over the app's own files found. It holds names, never content.
type inventory struct {
	files, unhashed             int
	broken, secrets, sourceMaps []string
}

func checkAsar(ctx context.Context, a *artifact) verdict {
	archive, folder := a.appCode()
	if archive == "" && folder == "" {
		return unknown("No app.asar or app folder can be seen in this artifact.").next(useUnpacked)
	}
	var found inventory
	var err error
	if archive != "" {
		err = found.addArchive(ctx, archive, a.recordedIndexHash())
	}
	if folder != "" {
		err = errors.Join(err, found.addFolder(ctx, folder, nil))
	}
	result := found.judge(archive != "", err)
	evidence := fmt.Sprintf("files=%d", found.files)
	for _, list := range []struct {
		label string
		names []string
	}{{"broken", found.broken}, {"secrets", found.secrets}, {"source maps", found.sourceMaps}} {
		if list.names != nil {
			evidence += fmt.Sprintf("; %s: %s", list.label, firstFew(list.names))
		}
	}
	return result.showing(evidence)
}

func (v *inventory) judge(archived bool, err error) verdict {
	const leaveOut = "Exclude these files in the packager's configuration, and replace any secret that has shipped."
	switch {
	case v.broken != nil && v.secrets != nil:
		return fail("The archive's integrity is broken, and the app ships secrets.").next(repackage, leaveOut)
	case v.broken != nil:
		return fail("The archive's integrity is broken.").next(repackage)
	case v.secrets != nil:
		return fail("The app ships secrets: %s.", firstFew(v.secrets)).next(leaveOut)
	case err != nil:
		return unknown("Not every file could be read: %v.", err)
	case v.files == 0:
		return fail("The app holds no files.").next(repackage)
	case v.unhashed > 0:
		return unknown("No secret was found, but the archive records no hash for %d of its files.", v.unhashed).
			next("Pack the archive with @electron/asar 3.1 or later.")
	case archived:
		return pass("The archive matches its hashes and holds no .env file or private key.")
	}
	return pass("The app folder holds no .env file or private key. A folder has no hashes to check.")
}

// recordedIndexHash returns the hash that Electron holds the archive's index to on macOS, or "".
func (a *artifact) recordedIndexHash() string {
	info, _ := a.readPlist() // A missing or bad plist records nothing; info-plist reports it.
	archives, _ := info["ElectronAsarIntegrity"].(map[string]any)
	record, _ := archives["Resources/app.asar"].(map[string]any)
	hash, _ := record["hash"].(string)
	return hash
}

func (v *inventory) addArchive(ctx context.Context, path, indexHash string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	archive, err := asar.Read(file, info.Size())
	if err != nil {
		v.broken = append(v.broken, fmt.Sprintf("%s (%v)", filepath.Base(path), err))
		return nil
	}
	if indexHash != "" && !strings.EqualFold(indexHash, archive.IndexHash) {
		v.broken = append(v.broken, "app.asar (its index differs from ElectronAsarIntegrity in Info.plist)")
	}
	unpacked := map[string]*asar.Integrity{}
	for _, entry := range archive.Files {
		if entry.Content == nil {
			unpacked[entry.Path] = entry.Integrity
			if !isFile(filepath.Join(path+".unpacked", entry.Path)) {
				v.broken = append(v.broken, entry.Path+" (missing from the .unpacked folder)")
			}
			continue
		}
		if !entry.Integrity.Checkable() {
			v.unhashed++
		}
		if err := v.addFile(ctx, entry.Path, entry.Content, entry.Integrity); err != nil {
			return err
		}
	}
	if !isFolder(path + ".unpacked") {
		return nil
	}
	return v.addFolder(ctx, path+".unpacked", unpacked)
}

// addFolder follows no link below the folder: what a link points to is either seen here or not shipped.
func (v *inventory) addFolder(ctx context.Context, folder string, hashes map[string]*asar.Integrity) error {
	files := os.DirFS(folder)
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		file, err := files.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		content, integrity := bufio.NewReader(file), hashes[name]
		// Code signing rewrites native binaries after packing, and Electron does not hold them to a hash.
		if head, _ := content.Peek(4); isSignable(head) {
			integrity = nil
		}
		return v.addFile(ctx, name, content, integrity)
	})
}

// isSignable recognises PE, Mach-O and universal Mach-O files.
func isSignable(head []byte) bool {
	return slices.ContainsFunc([]string{"MZ", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, func(magic string) bool {
		return bytes.HasPrefix(head, []byte(magic))
	})
}

func (v *inventory) addFile(ctx context.Context, name string, content io.Reader, integrity *asar.Integrity) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	v.files++
	var key keyFinder
	if integrity.Checkable() {
		if err := integrity.Verify(io.TeeReader(content, &key)); errors.Is(err, asar.ErrModified) {
			v.broken = append(v.broken, name+" (changed since it was packed)")
		} else if err != nil {
			return err
		}
	}
	if _, err := io.Copy(&key, content); err != nil {
		return err
	}
	switch {
	case key.found(name):
		v.secrets = append(v.secrets, name+" (private key)")
	case isEnvFile(name):
		v.secrets = append(v.secrets, name+" (.env file)")
	case hasExtension(name, ".map"):
		v.sourceMaps = append(v.sourceMaps, name)
	}
	return nil
}
