// Package asar reads Electron's archive format. It imports only the standard library and the codec.
//
// An archive is a JSON index inside two nested Chromium pickles, followed by the files' bytes.
package asar

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/electron-stagewright/stagewright-go/plugin-sdk/codec"
)

const (
	// prefixSize covers four little-endian words: 4, the second pickle's size, its payload's size
	// and the length of the JSON.
	prefixSize   = 16
	maxIndexSize = 64 << 20
	maxPathSize  = 4096
)

// Archive is a parsed index whose entries all lie inside the archive.
type Archive struct {
	// Files holds the regular files in path order; folders and links are left out.
	Files []File
	// IndexHash is the hex SHA-256 of the JSON index, which packagers record in the app.
	IndexHash string
}

// File is one entry.
type File struct {
	// Path is slash-separated and never leaves the archive's root.
	Path string
	// Content is nil for a file that lies beside the archive, in <archive>.unpacked.
	Content *io.SectionReader
	// Integrity is nil in archives made before Electron recorded hashes.
	Integrity *Integrity
}

type node struct {
	Files     map[string]node `json:"files"`
	Link      string          `json:"link"`
	Offset    string          `json:"offset"`
	Size      int64           `json:"size"`
	Unpacked  bool            `json:"unpacked"`
	Integrity *Integrity      `json:"integrity"`
}

// Read parses the index of an archive of the given size.
func Read(r io.ReaderAt, size int64) (*Archive, error) {
	var prefix [prefixSize]byte
	if _, err := r.ReadAt(prefix[:], 0); err != nil || binary.LittleEndian.Uint32(prefix[:]) != 4 {
		return nil, errors.New("it does not start like an asar archive")
	}
	dataStart := 8 + int64(binary.LittleEndian.Uint32(prefix[4:]))
	indexSize := int64(binary.LittleEndian.Uint32(prefix[12:]))
	if indexSize > maxIndexSize {
		return nil, fmt.Errorf("its index claims %d bytes, over the limit of %d MiB", indexSize, maxIndexSize>>20)
	}
	if prefixSize+indexSize > dataStart || dataStart > size {
		return nil, fmt.Errorf("its index is cut short: it runs to byte %d of %d", max(dataStart, prefixSize+indexSize), size)
	}
	index := make([]byte, indexSize)
	if _, err := io.ReadFull(io.NewSectionReader(r, prefixSize, indexSize), index); err != nil {
		return nil, fmt.Errorf("its index cannot be read: %w", err)
	}
	var root node
	if err := codec.Unmarshal(index, &root); err != nil {
		return nil, fmt.Errorf("its index is malformed: %w", err)
	}
	if root.Files == nil {
		return nil, errors.New(`its index has no "files"`)
	}
	sum := sha256.Sum256(index)
	archive := &Archive{IndexHash: hex.EncodeToString(sum[:])}
	if err := archive.add("", root, io.NewSectionReader(r, dataStart, size-dataStart)); err != nil {
		return nil, err
	}
	return archive, nil
}

func (a *Archive) add(prefix string, folder node, data *io.SectionReader) error {
	for _, name := range slices.Sorted(maps.Keys(folder.Files)) {
		entry, path := folder.Files[name], prefix+name
		switch {
		case len(path) > maxPathSize:
			return fmt.Errorf("its index holds a path of more than %d bytes", maxPathSize)
		case name == "." || !filepath.IsLocal(name) || strings.ContainsAny(name, "/\x00"):
			return fmt.Errorf("its index holds the illegal name %q", path)
		case entry.Files != nil:
			if err := a.add(path+"/", entry, data); err != nil {
				return err
			}
		case entry.Link != "":
		case entry.Unpacked:
			a.Files = append(a.Files, File{Path: path, Integrity: entry.Integrity})
		default:
			offset, err := strconv.ParseInt(entry.Offset, 10, 64)
			if err != nil || offset < 0 || entry.Size < 0 || entry.Size > data.Size()-offset {
				return fmt.Errorf("%q lies outside the archive, which is cut short or damaged", path)
			}
			a.Files = append(a.Files, File{Path: path, Content: io.NewSectionReader(data, offset, entry.Size), Integrity: entry.Integrity})
		}
	}
	return nil
}
