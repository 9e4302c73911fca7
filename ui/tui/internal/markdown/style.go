package markdown

import (
	"charm.land/glamour/v2/ansi"

	"cinch/ui/tui/internal/theme"
)

func style(t *theme.Theme) ansi.StyleConfig {
	p := t.Palette
	ink := func(hex string) ansi.StylePrimitive { return ansi.StylePrimitive{Color: &hex} }
	block := func(s ansi.StylePrimitive) ansi.StyleBlock { return ansi.StyleBlock{StylePrimitive: s} }
	return ansi.StyleConfig{
		Heading:        block(ansi.StylePrimitive{Color: &p.Accent, Bold: new(true), BlockSuffix: "\n"}),
		BlockQuote:     ansi.StyleBlock{StylePrimitive: ink(p.Muted), Indent: new(uint(1)), IndentToken: new("│ ")},
		List:           ansi.StyleList{LevelIndent: 2},
		Item:           ansi.StylePrimitive{BlockPrefix: "• "},
		Enumeration:    ansi.StylePrimitive{BlockPrefix: ". "},
		Task:           ansi.StyleTask{Ticked: "[✓] ", Unticked: "[ ] "},
		Strong:         ansi.StylePrimitive{Bold: new(true)},
		Emph:           ansi.StylePrimitive{Italic: new(true)},
		Strikethrough:  ansi.StylePrimitive{CrossedOut: new(true)},
		HorizontalRule: ansi.StylePrimitive{Color: &p.Line, Format: "\n────────\n"},
		Link:           ansi.StylePrimitive{Color: &p.Muted, Underline: new(true)},
		LinkText:       ink(p.Accent),
		Code:           block(ink(p.Accent)),
		CodeBlock: ansi.StyleCodeBlock{Chroma: &ansi.Chroma{
			Comment: ink(p.Muted), Keyword: ink(p.Skill), NameFunction: ink(p.Accent), NameTag: ink(p.Accent),
			LiteralString: ink(p.Good), LiteralNumber: ink(p.Warn),
			GenericInserted: ink(p.Good), GenericDeleted: ink(p.Bad), GenericSubheading: ink(p.Accent),
		}},
		Table: ansi.StyleTable{CenterSeparator: new("┼"), ColumnSeparator: new("│"), RowSeparator: new("─")},
	}
}
