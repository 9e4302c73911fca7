package task

import (
	"maps"
	"slices"
	"strings"

	"cinch/engine/event"
	"cinch/engine/prompt"
)

// Compaction folds the older messages away when the request nears its limit, or has overflowed. Each one costs
// the server its cache, so it comes late and frees much. It returns nothing if it would free too little.
func (s *State) Compaction(overflowed bool) []event.Body {
	conversation, window := &s.Conversation, s.Frame.Window
	before, limit := conversation.Tokens(), prompt.CompactionLimit(s.Frame)
	if !overflowed && before < limit {
		return nil
	}
	pressed := overflowed || before > window-prompt.OutputCap(s.Frame)
	for _, room := range []int{limit / 4, 0} {
		keep := conversation.Newest(room)
		if room == 0 && !pressed {
			break
		}
		compaction := event.Compaction{Keep: keep, Before: before}
		compaction.Text = prompt.Digest(s.Ledger(), s.Diary.before(conversation.OldestKept(keep)), s.skillTexts(keep, limit), limit)
		compacted := conversation.Branch()
		compacted.Apply(compaction)
		compaction.After = compacted.Tokens()
		fits := compaction.After < limit || room == 0
		if fits && (compaction.After < before*3/4 || pressed && compaction.After < before*19/20) {
			return []event.Body{compaction}
		}
	}
	return nil
}

// Ledger is what the model must know however long the session gets.
func (s *State) Ledger() prompt.Ledger {
	t := &s.Task
	ledger := s.Diary.Standing
	ledger.Goal, ledger.Notes = t.Request, slices.Concat(ledger.Notes, t.notes)
	ledger.Said = slices.DeleteFunc(slices.Clone(ledger.Said), func(said string) bool { return said == t.Request })
	for _, step := range t.Flow.Steps {
		if step.Status == event.StepDone {
			ledger.Done = append(ledger.Done, step.Tool)
		}
	}
	for _, step := range t.Flow.Left() {
		ledger.Pending = append(ledger.Pending, step.Tool)
	}
	for _, change := range t.effects.changed {
		ledger.Changed = append(ledger.Changed, change.Path)
	}
	return ledger
}

// Shares divides the next request's tokens by what they are spent on.
func (s *State) Shares() prompt.Shares {
	return s.Conversation.Shares(slices.Collect(maps.Values(s.Skills.views)))
}

// skillTexts keeps the task's own skills whole. Those of earlier tasks become pointers once skills fill a third of the limit.
func (s *State) skillTexts(keep, limit int) (texts []string) {
	used := 0
	for _, skill := range slices.Backward(s.Skills.Loaded) {
		text := s.Skills.views[skill.Name]
		if slices.Contains(texts, text) || s.Conversation.Keeps(keep, text) {
			continue
		}
		if used += prompt.TokensIn(text); used > limit/3 && !slices.Contains(s.Task.Bound, skill.Name) {
			text = prompt.SkillPointer(skill.Name)
		}
		texts = append(texts, strings.TrimSpace(text))
	}
	slices.Reverse(texts)
	return texts
}
