package printer

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// dangerous characters move the cursor, start a sequence, reorder a line or hide in it.
func dangerous(character rune) bool {
	return !unicode.IsGraphic(character)
}

// Safe spells out whatever a terminal would act on, line breaks included.
func Safe(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, dangerous) {
		return text
	}
	var safe strings.Builder
	for _, character := range text {
		if dangerous(character) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(character), "'"))
		} else {
			safe.WriteRune(character)
		}
	}
	return safe.String()
}

// SafeLines is Safe for text whose line breaks are to stay.
func SafeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Safe(strings.ReplaceAll(line, "\t", "  "))
	}
	return strings.Join(lines, "\n")
}

// SafeJSON escapes what JSON lets stand and a terminal would act on. The values stay the same.
func SafeJSON(encoded string) string {
	return escapeBeyondASCII(encoded, func(character rune) (escaped string) {
		for _, unit := range utf16.AppendRune(nil, character) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	})
}

// SafeYAML is SafeJSON for YAML that has all such characters within double quotes.
func SafeYAML(encoded string) string {
	return escapeBeyondASCII(encoded, func(character rune) string { return fmt.Sprintf(`\U%08x`, character) })
}

func escapeBeyondASCII(encoded string, escape func(rune) string) string {
	var safe strings.Builder
	for _, character := range encoded {
		if character < unicode.MaxASCII || !dangerous(character) {
			safe.WriteRune(character)
		} else {
			safe.WriteString(escape(character))
		}
	}
	return safe.String()
}

// Code is a Markdown code span, within which nothing is a link, a mention or HTML. It is not for tables.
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
