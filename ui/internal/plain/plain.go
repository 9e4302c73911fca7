// Package plain makes text from models, files and skills safe to write to a terminal.
package plain

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Text spells out whatever a terminal would obey: controls other than newline and
// tab (^[, ^M, <U+009B>), bidi controls, and bytes that are not UTF-8 (\xff).
// Nothing is dropped, so an approval hides nothing. CRLF is a newline.
func Text(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case strings.HasPrefix(s, "\r\n"):
		case r == '\n' || r == '\t':
			out.WriteRune(r)
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case r < ' ' || r == unicode.MaxASCII:
			out.WriteByte('^')
			out.WriteRune(r ^ 0x40)
		case unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&out, "<U+%04X>", r)
		default:
			out.WriteRune(r)
		}
		s = s[size:]
	}
	return out.String()
}

// Line is Text on one line, cut to width cells with an ellipsis.
func Line(s string, width int) string {
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(strings.Join(strings.Fields(Text(s)), " "), width, "…")
}
