package plain

import "testing"

func TestText(t *testing.T) {
	for given, want := range map[string]string{
		"a\tb\nc 日本 👩‍🔬":       "a\tb\nc 日本 👩‍🔬",
		"one\r\ntwo":           "one\ntwo",
		"rm -rf x\recho hi":    "rm -rf x^Mecho hi",
		"\x1b[2J\x1b]0;t\a":    "^[[2J^[]0;t^G",
		"\x00\b\x7f":           "^@^H^?",
		"\u009b31m":            "<U+009B>31m",
		"\x9b31m":              `\x9b31m`,
		"a\u202eb\u2066\u2028": "a<U+202E>b<U+2066><U+2028>",
	} {
		if got := Text(given); got != want {
			t.Errorf("Text(%q) = %q, want %q", given, got, want)
		}
	}
}

func TestLine(t *testing.T) {
	for _, c := range []struct {
		given string
		width int
		want  string
	}{
		{" one\n\ttwo ", 20, "one two"},
		{"abcdef", 6, "abcdef"},
		{"abcdefg", 6, "abcde…"},
		{"日本語のテキスト", 6, "日本…"},
		{"a\rb", 9, "a^Mb"},
		{"abc", 0, ""},
	} {
		if got := Line(c.given, c.width); got != c.want {
			t.Errorf("Line(%q, %d) = %q, want %q", c.given, c.width, got, c.want)
		}
	}
}
