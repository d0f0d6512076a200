package tool

// MaxReplyChars is the longest reply that every host accepts. A tool that can exceed it
// should cut where it makes sense and say how to get the rest; the server cuts what is left.
const MaxReplyChars = 48_000

// Cut returns the first limit characters of text, and whether that left any out.
func Cut(text string, limit int) (head string, cut bool) {
	if len(text) <= limit {
		return text, false
	}
	for at := range text {
		if limit <= 0 {
			return text[:at], true
		}
		limit--
	}
	return text, false
}
