package asar

import (
	"bytes"
	"encoding/binary"
	"io"
	"io/fs"
	"strings"
	"testing"
)

func pack(index, data string) []byte {
	size := uint32(len(index))
	var out []byte
	for _, word := range []uint32{4, size + 8, size + 4, size} {
		out = binary.LittleEndian.AppendUint32(out, word)
	}
	return append(out, index+data...)
}

func TestADamagedIndexIsRefusedWithItsCause(t *testing.T) {
	whole := pack(`{"files":{}}`, "")
	for cause, archive := range map[string][]byte{
		"does not start like": []byte("PK\x03\x04 a zip file, renamed"),
		"cut short":           whole[:len(whole)-2],
		"malformed":           pack(`{"files":`, ""),
		`no "files"`:          pack(`{}`, ""),
		"illegal name":        pack(`{"files":{"..":{"files":{}}}}`, ""),
		"outside the archive": pack(`{"files":{"a":{"offset":"9223372036854775807","size":2}}}`, "ab"),
		"over the limit":      append(whole[:12:12], 0xff, 0xff, 0xff, 0xff),
	} {
		if _, err := Read(bytes.NewReader(archive), int64(len(archive))); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want an error with %q, got %v", cause, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(pack(`{"files":{"d":{"files":{"a":{"offset":"1","size":2}}},"l":{"link":"d"},"u":{"unpacked":true}}}`, "abc"))
	f.Add(pack(`{"files":{"a":{"offset":"0","size":3,"integrity":{"algorithm":"SHA256","hash":"00","blockSize":2,"blocks":["00"]}}}}`, "abc"))
	f.Fuzz(func(t *testing.T, data []byte) {
		archive, err := Read(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		for _, file := range archive.Files {
			if !fs.ValidPath(strings.ToValidUTF8(file.Path, "?")) {
				t.Fatalf("accepted the path %q", file.Path)
			}
			if file.Content == nil {
				continue
			}
			content, err := io.ReadAll(file.Content)
			if err != nil || int64(len(content)) != file.Content.Size() {
				t.Fatalf("%q: read %d of %d bytes: %v", file.Path, len(content), file.Content.Size(), err)
			}
			if file.Integrity.Checkable() && len(file.Integrity.Hash) != 64 && file.Integrity.Verify(bytes.NewReader(content)) == nil {
				t.Fatalf("%q passed against the hash %q", file.Path, file.Integrity.Hash)
			}
		}
	})
}
