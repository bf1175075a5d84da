package printer

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// del is the first control character that JSON and YAML encoders may leave as it is.
const del = '\x7f'

// Safe escapes every character that a terminal would act on, line breaks included.
func Safe(text string) string {
	return escapeFrom(0, text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// SafeLines is like Safe, but keeps line breaks.
func SafeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Safe(strings.ReplaceAll(line, "\t", "  "))
	}
	return strings.Join(lines, "\n")
}

// SafeJSON escapes the characters that JSON allows but a terminal would act on. The values stay the same.
func SafeJSON(encoded string) string {
	return escapeFrom(del, encoded, func(character rune) (escaped string) {
		for _, unit := range utf16.AppendRune(nil, character) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	})
}

// SafeYAML is like SafeJSON, for YAML in which all such characters are within double quotes.
func SafeYAML(encoded string) string {
	return escapeFrom(del, encoded, func(character rune) string { return fmt.Sprintf(`\U%08x`, character) })
}

// escapeFrom escapes the characters from first upwards that can move the cursor, start an escape sequence, reorder a
// line or hide in it.
func escapeFrom(first rune, text string, escape func(rune) string) string {
	var safe strings.Builder
	safe.Grow(len(text))
	for _, character := range text {
		if character < first || unicode.IsGraphic(character) {
			safe.WriteRune(character)
		} else {
			safe.WriteString(escape(character))
		}
	}
	return safe.String()
}

// Code returns a Markdown code span, in which nothing is a link, a mention or HTML. It is not safe in tables.
func Code(text string) string {
	text = Safe(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}
