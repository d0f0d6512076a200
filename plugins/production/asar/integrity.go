package asar

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"strings"
)

// ErrModified reports content that differs from what was packed.
var ErrModified = errors.New("content does not match its recorded hash")

// Integrity is what the index records about a file's content.
type Integrity struct {
	Algorithm string   `json:"algorithm"`
	Hash      string   `json:"hash"`
	BlockSize int64    `json:"blockSize"`
	Blocks    []string `json:"blocks"`
}

// Checkable reports whether there is a record that Verify understands.
func (i *Integrity) Checkable() bool {
	return i != nil && strings.EqualFold(i.Algorithm, "SHA256") && i.BlockSize > 0
}

// Verify reads content to its end. It checks the block hashes as well as the whole-file hash,
// because Electron uses the first when it streams a file and the second when it loads one.
func (i *Integrity) Verify(content io.Reader) error {
	whole, block := sha256.New(), sha256.New()
	for n := 0; ; n++ {
		block.Reset()
		size, err := io.Copy(io.MultiWriter(whole, block), io.LimitReader(content, i.BlockSize))
		if err != nil {
			return err
		}
		if size == 0 {
			break
		}
		if n >= len(i.Blocks) || !sums(block, i.Blocks[n]) {
			return ErrModified
		}
	}
	if !sums(whole, i.Hash) {
		return ErrModified
	}
	return nil
}

func sums(h hash.Hash, want string) bool {
	return strings.EqualFold(hex.EncodeToString(h.Sum(nil)), want)
}
