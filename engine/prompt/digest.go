package prompt

import (
	"slices"
	"strings"

	"cinch/skills"
)

// Ledger is what is never dropped from a conversation.
type Ledger struct {
	Goal string
	// Said holds the user's other messages.
	Said, Answers, Notes   []string
	Done, Pending, Changed []string
}

// Digest stands in for the messages that a compaction drops. The ledger and the steps each get a share of limit, which is in tokens.
func Digest(ledger Ledger, steps, skillTexts []string, limit int) string {
	share := limit / 8
	ledger.Goal, ledger.Said = abridge(ledger.Goal, 3*share), ends(ledger.Said, 3*share)
	for _, list := range []*[]string{&ledger.Answers, &ledger.Notes, &ledger.Done, &ledger.Pending, &ledger.Changed} {
		*list = ends(*list, share)
	}
	first, used := len(steps), 0
	for first > 0 && used+len(steps[first-1]) < 3*share {
		first, used = first-1, used+len(steps[first-1])
	}
	return render("digest", struct {
		Ledger
		Steps, Skills []string
		Omitted       int
	}{ledger, steps[first:], skillTexts, first})
}

// ends fits a list into size bytes by leaving out its middle: the oldest set the terms, and the newest are in hand.
func ends(list []string, size int) []string {
	var head, tail []string
	for from, to := 0, len(list)-1; from <= to; {
		side, item := &head, list[from]
		if len(tail) < len(head) {
			side, item, to = &tail, list[to], to-1
		} else {
			from++
		}
		item = abridge(item, 300)
		if size -= len(item); size < 0 && len(head) > 0 {
			head = append(head, "(more in result://history)")
			break
		}
		*side = append(*side, item)
	}
	slices.Reverse(tail)
	return append(head, tail...)
}

// abridge keeps both ends of a long text, where people put what matters.
func abridge(text string, size int) string {
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) <= size {
		return string(letters)
	}
	return string(letters[:size/2]) + " … " + string(letters[len(letters)-size/2:])
}

// SkillPointer stands in for the text of a skill that an earlier task loaded.
func SkillPointer(name string) string {
	return render("skill_pointer", struct{ Name, Folder string }{name, skills.Root + "/" + skills.KeyOf(name)})
}
