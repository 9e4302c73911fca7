package builtin

import (
	"fmt"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

// keptOutput is how much of each end of a command's output is stored.
const keptOutput = 512 << 10

// capture collects output in bounded memory.
type capture struct {
	// stream is given the output as it arrives, up to keptOutput.
	stream func(string)

	mu         sync.Mutex
	head, tail []byte
	total      int
	unfinished string
}

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.total += len(p)
	room := min(len(p), keptOutput-len(c.head))
	c.head = append(c.head, p[:room]...)
	if room > 0 && c.stream != nil {
		c.stream(c.withoutEscapes(p[:room]))
	}
	if c.tail = append(c.tail, p[room:]...); len(c.tail) > 2*keptOutput {
		c.tail = c.tail[:copy(c.tail, c.tail[len(c.tail)-keptOutput:])]
	}
	return len(p), nil
}

// withoutEscapes drops colours and the like from a piece of the stream, which may end in the middle of one.
func (c *capture) withoutEscapes(piece []byte) string {
	const longest = 256
	text := c.unfinished + string(piece)
	c.unfinished = ""
	if last := strings.LastIndexByte(text, ansi.ESC); last >= 0 && len(text)-last < longest {
		if _, _, _, state := ansi.DecodeSequence(text[last:], ansi.NormalState, nil); state != ansi.NormalState {
			text, c.unfinished = text[:last], text[last:]
		}
	}
	if !strings.ContainsRune(text, ansi.ESC) {
		return text
	}
	return ansi.Strip(text)
}

// mute ends the streaming, for a command that outlives its call.
func (c *capture) mute() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stream = nil
}

func (c *capture) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	tail := c.tail[max(len(c.tail)-keptOutput, 0):]
	gap := ""
	if lost := c.total - len(c.head) - len(tail); lost > 0 {
		gap = fmt.Sprintf("\n[%d bytes here were not kept. Send the output to a file to have all of it.]\n", lost)
	}
	output := string(c.head) + gap + string(tail)
	if strings.ContainsRune(output, 0) && strings.ToValidUTF8(output, "") != output {
		return fmt.Sprintf("[%d bytes of binary output.]", c.total)
	}
	return lastStates(ansi.Strip(strings.ToValidUTF8(output, "\uFFFD")))
}

// lastStates keeps only the last state of a line that shows progress, which starts with a carriage return or with a percentage
// before its first one. Anywhere else a lone one may end a line of a file that is printed, and becomes a newline.
func lastStates(output string) string {
	if !strings.Contains(output, "\r") {
		return output
	}
	var out strings.Builder
	for line := range strings.Lines(output) {
		text := strings.TrimRight(line, "\r\n")
		states := strings.Split(text, "\r")
		if states[0] == "" || strings.Contains(states[0], "%") {
			states = states[len(states)-1:]
		}
		out.WriteString(strings.Join(states, "\n") + line[len(text):])
	}
	return out.String()
}
