package production

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/sassoftware/relic/v8/lib/comdoc"
)

var errTangled = errors.New("its compound file structure loops or overruns the file")

// compound is the container format of an MSI: sectors, chained by a table, with a tree of entries.
type compound struct {
	file    io.ReaderAt
	header  comdoc.Header
	sectors int64
}

// checkCompound refuses the damage that relic's reader would follow until memory ran out.
func checkCompound(file io.ReaderAt, size int64) error {
	c := compound{file: file}
	err := binary.Read(io.NewSectionReader(file, 0, size), binary.LittleEndian, &c.header)
	if err != nil || (c.header.SectorSize != 9 && c.header.SectorSize != 12) || c.header.ShortSectorSize != 6 {
		return errors.New("it is not a compound file")
	}
	c.sectors = size >> c.header.SectorSize
	if int64(c.header.SATSectors) > c.sectors || int64(c.header.SSATSectorCount) > c.sectors {
		return errTangled
	}
	entries, err := c.directory()
	if err != nil {
		return err
	}
	// With one parent at most for each entry, and none for a root, what hangs from a root is a tree.
	hasParent := make([]bool, len(entries))
	for _, entry := range entries {
		if entry.Type == comdoc.DirEmpty {
			continue
		}
		if entry.Type == comdoc.DirStream && int64(entry.StreamSize) > size {
			return errTangled
		}
		for _, link := range []int32{entry.LeftChild, entry.RightChild, entry.StorageRoot} {
			if link == -1 {
				continue
			}
			if link < 0 || int(link) >= len(entries) || hasParent[link] || entries[link].Type == comdoc.DirRoot || entries[link].Type == comdoc.DirEmpty {
				return errTangled
			}
			hasParent[link] = true
		}
	}
	return nil
}

func (c compound) directory() (entries []comdoc.RawDirEnt, err error) {
	// The header lists the table's first sectors, and a chain of further sectors lists the rest.
	lists := c.header.MSAT[:]
	for at, seen := c.header.MSATNextSector, int64(0); at >= 0; seen++ {
		more, err := readSector[comdoc.SecID](c, at)
		if err != nil || seen > c.sectors {
			return nil, errTangled
		}
		lists, at = append(lists, more[:len(more)-1]...), more[len(more)-1]
	}
	var next []comdoc.SecID
	for i, at := range lists {
		if at < 0 {
			continue
		}
		part, err := readSector[comdoc.SecID](c, at)
		if err != nil || int64(i) > c.sectors {
			return nil, errTangled
		}
		next = append(next, part...)
	}
	for at, seen := c.header.DirNextSector, int64(0); at >= 0; at, seen = next[at], seen+1 {
		part, err := readSector[comdoc.RawDirEnt](c, at)
		if err != nil || seen > c.sectors || int(at) >= len(next) {
			return nil, errTangled
		}
		entries = append(entries, part...)
	}
	return entries, nil
}

func readSector[T any](c compound, at comdoc.SecID) ([]T, error) {
	size := int64(1) << c.header.SectorSize
	items := make([]T, size/int64(binary.Size(new(T))))
	return items, binary.Read(io.NewSectionReader(c.file, (int64(at)+1)*size, size), binary.LittleEndian, items)
}
