package transcript

import "cinch/ui/tui/internal/text"

const foldedRequestLines = 12

type userCell string

func (c userCell) render(l look) []string {
	bar := l.Accent.Render("┃ ")
	return text.Hang(bar, bar, l.fold(text.Paint(l.Strong, text.Wrap(string(c), l.width-2)), foldedRequestLines))
}
