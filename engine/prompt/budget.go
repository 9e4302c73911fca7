package prompt

import (
	"encoding/json"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/model"
)

// OutputCap is the most tokens that one reply may have.
func OutputCap(frame event.Frame) int {
	if frame.MaxReply > 0 {
		return min(frame.MaxReply, frame.Window*3/4)
	}
	return DefaultOutputCap(frame.Window)
}

// DefaultOutputCap is a quarter of the window, up to 32,768 tokens.
func DefaultOutputCap(window int) int { return min(window/4, 32_768) }

// demonstrationWindow is the smallest window that has room for demonstrations.
const demonstrationWindow = 4096

// affordable lowers a number of bytes to what a server reads in some seconds, but not below least. speed is in tokens a
// second, or 0 if it is not known.
func affordable(bytes int, speed, seconds float64, least int) int {
	const bytesPerRead = 4
	if speed == 0 {
		return bytes
	}
	return min(bytes, max(int(speed*seconds*bytesPerRead), least))
}

// ResultBudget is the most bytes of one tool's output that the model is shown: a fifth of a small window, and an eighth of a large one.
func ResultBudget(window int, speed float64) int {
	const usual = 8000
	return affordable(max(min(usual, window*3/4), window*125/256), speed, 60, usual)
}

// FailureBudget is ResultBudget for a command that failed, most of whose output says the same again.
func FailureBudget(window int, speed float64) int {
	return affordable(ResultBudget(window, speed), speed, 15, 2000)
}

// MapBudget is the most bytes of the repository's map.
func MapBudget(window int, speed float64) int {
	return affordable(min(window/8, 12_000), speed, 5, 600)
}

// CodeBudget is the most bytes of definitions that the model is shown unasked at one time.
func CodeBudget(window int, speed float64) int {
	return affordable(min(window*3/8, 24_000), speed, 30, 4000)
}

// GroundingBytes is the most of the files that a request names which the model is shown unasked.
const GroundingBytes = 2400

// InstructionBudget is the most bytes of a project's instructions that the model is shown: about an eighth of the window.
func InstructionBudget(window int) int { return max(min(12_000, window*3/8), window/4) }

// CompactionLimit is the size in tokens at which a request is compacted. In a large window that is at
// half, since every step pays for all that is sent, and a small model loses its way in a long prompt.
func CompactionLimit(frame event.Frame) int {
	return min(frame.Window-OutputCap(frame), max(frame.Window/2, 6144))
}

// TokensIn guesses high, for text that no server has counted yet.
func TokensIn(text string) int { return len(text) / bytesPerToken }

const (
	bytesPerToken = 3
	// framing is the bytes that a template puts around a message or a call.
	framing = 24
	// imageBytes is as much text as an image costs tokens.
	imageBytes = 1000 * bytesPerToken
)

// measure is a request's size in bytes, and the server's count of its tokens.
type measure struct{ bytes, tokens int }

func sizeOf(messages []model.Message) (bytes int) {
	for _, message := range messages {
		bytes += framing + len(message.Content) + len(message.Images)*imageBytes
		for _, call := range message.Calls {
			bytes += framing + len(call.Tool) + len(call.Args)
		}
	}
	return bytes
}

func (c *Conversation) size() int {
	bytes := len(c.frame.System) + sizeOf(c.demonstrations()) + sizeOf(c.taught())
	for _, spec := range c.dialect().Encode(model.Request{Tools: c.frame.Tools, Format: json.RawMessage("{}")}).Tools {
		bytes += framing + len(spec.Name) + len(spec.Description) + len(spec.Parameters)
	}
	return bytes
}

// calibrate takes the server's count of the request that was just answered. Some servers count only what they had not cached.
func (c *Conversation) calibrate(tokens int) {
	if bytes := c.size(); tokens > bytes/8 {
		c.counted = measure{bytes, tokens}
	}
}

// Tokens estimates the next request's size, from the server's last count where there is one.
func (c *Conversation) Tokens() int {
	bytes := c.size()
	if bytes < c.counted.bytes {
		return bytes * c.counted.tokens / c.counted.bytes
	}
	return c.counted.tokens + (bytes-c.counted.bytes)/bytesPerToken
}

// Shares divide a request's tokens by what they are spent on.
type Shares struct{ Prompt, Tools, Skills, Files, Talk int }

// Shares divides Tokens by bytes. skillTexts count as far as the conversation still holds them.
func (c *Conversation) Shares(skillTexts []string) Shares {
	if c.frame.System == "" {
		return Shares{}
	}
	size, tokens := c.size(), c.Tokens()
	prompt, talk, skills := len(c.frame.System)+sizeOf(c.demonstrations()), sizeOf(c.taught()), 0
	for _, text := range skillTexts {
		if c.Holds(strings.TrimSpace(text)) {
			skills = min(skills+len(text), talk)
		}
	}
	files := 0
	for _, message := range c.messages {
		if message.Role == model.Tool {
			files += len(message.Content)
		} else if _, rest, found := strings.Cut(message.Content, "<file path="); found && message.Role == model.User {
			files += max(strings.LastIndex(rest, "</file>"), 0)
		}
	}
	files = min(files, talk-skills)
	share := func(bytes int) int { return bytes * tokens / size }
	return Shares{share(prompt), share(size - prompt - talk), share(skills), share(files), share(talk - skills - files)}
}

// Newest counts the latest messages that fit into room tokens, without parting a call from its results. A request
// that has had no reply is always among them, and with any room at all so is the last step.
func (c *Conversation) Newest(room int) (keep int) {
	for i, message := range slices.Backward(c.messages) {
		needed := keep == 0 && (room > 0 || message.Role == model.User)
		switch {
		case message.Role == model.Tool:
		case !needed && sizeOf(c.messages[i:])/bytesPerToken > room:
			return keep
		default:
			keep = len(c.messages) - i
		}
	}
	return keep
}

// Keeps reports whether one of the newest messages holds a text.
func (c *Conversation) Keeps(newest int, text string) bool {
	return slices.ContainsFunc(c.messages[len(c.messages)-newest:], func(m model.Message) bool { return strings.Contains(m.Content, text) })
}

// Holds is Keeps for all messages.
func (c *Conversation) Holds(text string) bool { return c.Keeps(len(c.messages), text) }

// Shows reports whether a message holds a text as whole lines.
func (c *Conversation) Shows(text string) bool {
	return slices.ContainsFunc(c.messages, func(m model.Message) bool { return strings.Contains("\n"+m.Content+"\n", "\n"+text+"\n") })
}

// OldestKept is the place of the first of the newest messages, counted from 1 over the whole session. With 1 it is the last message's.
func (c *Conversation) OldestKept(newest int) int { return c.dropped + len(c.messages) - newest + 1 }

func (c *Conversation) compact(text string, keep int) {
	keep = min(max(keep, 0), len(c.messages))
	kept := c.messages[len(c.messages)-keep:]
	c.dropped, c.listing, c.lessons = c.dropped+len(c.messages)-keep, "", nil
	var images []event.Image
	if keep > 0 && kept[0].Role == model.User {
		text, images, kept = text+"\n\n"+kept[0].Content, kept[0].Images, kept[1:]
	} else {
		c.dropped--
	}
	c.messages, c.open = slices.Concat([]model.Message{{Role: model.User, Content: text, Images: images}}, kept), c.open || keep == 0
}
