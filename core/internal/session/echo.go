package session

import (
	"hash/maphash"
	"strings"
)

const (
	// maxEchoes is how many lines may wait for their twin before the older half is forgotten.
	maxEchoes = 1 << 18
	// echoBytes is how much of a line identifies it: the two channels cut long ones differently.
	echoBytes = 1000
)

// echoes pairs the two forms in which a launched app's console.error and console.warn arrive: whole
// from the agent, and line by line on stderr. Either may be far ahead of the other.
type echoes struct {
	seed maphash.Seed
	// Each line's count is positive while the agent is ahead, and negative while stderr is.
	newer, older map[uint64]int32
}

// The channels, as the step that a line of each adds to its count.
const (
	fromAgent  int32 = 1
	fromStderr int32 = -1
)

func echoKey(line string) string {
	line = strings.TrimSpace(line)
	return line[:min(len(line), echoBytes)]
}

// pair reports whether the other channel has brought this line already.
func (e *echoes) pair(channel int32, line string) bool {
	if e.newer == nil {
		e.seed, e.newer = maphash.MakeSeed(), map[uint64]int32{}
	}
	key := maphash.String(e.seed, echoKey(line))
	count := e.newer[key] + e.older[key]
	delete(e.older, key)
	if e.newer[key] = count + channel; count+channel == 0 {
		delete(e.newer, key)
	}
	if len(e.newer) >= maxEchoes/2 {
		e.older, e.newer = e.newer, map[uint64]int32{}
	}
	return count*channel < 0
}
