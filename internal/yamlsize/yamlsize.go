// Package yamlsize measures YAML and JSON before it is decoded. A parser takes some hundred bytes of memory for each
// value, however short, so a limit on bytes alone does not bound memory.
package yamlsize

// Entries returns an upper bound on the keys and list items in the text. Each makes at most two nodes in a parser's
// tree. It counts the punctuation that can begin one, also within comments and strings. A comment counts as one too,
// since a parser that keeps comments needs as much memory for each.
func Entries(text []byte) (count int) {
	for i, c := range text {
		switch c {
		case ',', '[', '{', ':', '?':
			count++
		case '-':
			if i+1 == len(text) || isSeparator(text[i+1]) {
				count++
			}
		case '#':
			if i == 0 || text[i-1] != '#' {
				count++
			}
		}
	}
	return count
}

// isSeparator includes the first bytes of U+0085, U+2028 and U+2029, at which YAML 1.1 breaks lines.
func isSeparator(c byte) bool { return c <= ' ' || c == 0xc2 || c == 0xe2 }
