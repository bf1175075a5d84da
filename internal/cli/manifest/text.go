package manifest

import (
	"bytes"
	"io"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	utf16 "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// maxFileBytes is about three times what `kubectl get -o yaml` prints for 1,000 real releases.
const maxFileBytes = 32 << 20

const byteOrderMark = "\ufeff"

// readText returns a file as UTF-8 with \n line ends. If there is a problem, it still returns what it could read.
func readText(name string, from io.Reader) ([]byte, *Problem) {
	raw, err := io.ReadAll(io.LimitReader(from, maxFileBytes+1))
	if err != nil {
		return nil, new(unreadable(name, err))
	}
	if len(raw) > maxFileBytes {
		return raw, new(problemAt(Position{File: name}, "is larger than the limit of %d MiB", maxFileBytes>>20))
	}
	text := toUTF8(raw)
	// Byte-order marks also appear in the middle of files that were joined with cat.
	for _, change := range [][2]string{{"\r\n", "\n"}, {"\r", "\n"}, {"\n" + byteOrderMark, "\n"}} {
		if bytes.Contains(text, []byte(change[0])) {
			text = bytes.ReplaceAll(text, []byte(change[0]), []byte(change[1]))
		}
	}
	return text, checkCharacters(name, text)
}

func toUTF8(raw []byte) []byte {
	if wide := wideEncoding(raw); wide != nil {
		if decoded, err := wide.NewDecoder().Bytes(raw); err == nil {
			raw = decoded
		}
	}
	return bytes.TrimLeft(raw, byteOrderMark)
}

// wideEncoding detects UTF-16 and UTF-32 as the YAML spec does: by the byte-order mark, or by the zero bytes around a
// first ASCII character.
func wideEncoding(raw []byte) encoding.Encoding {
	if len(raw) < 4 {
		return nil
	}
	switch {
	case raw[0] == 0 && raw[1] == 0:
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case raw[2] == 0 && raw[3] == 0:
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case raw[0] == 0 || raw[0] == 0xfe && raw[1] == 0xff:
		return utf16.UTF16(utf16.BigEndian, utf16.IgnoreBOM)
	case raw[1] == 0 || raw[0] == 0xff && raw[1] == 0xfe:
		return utf16.UTF16(utf16.LittleEndian, utf16.IgnoreBOM)
	}
	return nil
}

// checkCharacters reports invalid characters, which the YAML parser would reject without a line number.
func checkCharacters(name string, text []byte) *Problem {
	for offset := 0; offset < len(text); {
		r, size := utf8.DecodeRune(text[offset:])
		switch {
		case r == utf8.RuneError && size == 1:
			at := Position{name, lineAt(text, offset)}
			return new(problemAt(at, "byte 0x%02X is not UTF-8; save the file as UTF-8", text[offset]))
		case unicode.IsControl(r) && r != '\n' && r != '\t' && r != '\u0085':
			return new(problemAt(Position{name, lineAt(text, offset)}, "the control character %U is not allowed", r))
		}
		offset += size
	}
	return nil
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}
